#include "remote/cache/spot_check.h"

#include <cassert>
#include <condition_variable>

namespace galley::remote {

SpotCheck RunSpotCheck(Transport& transport, std::span<const ObjectName> names,
                       std::chrono::milliseconds longest, const std::function<bool()>& must_stop) {
  assert(!names.empty());
  using Clock = std::chrono::steady_clock;
  constexpr std::chrono::milliseconds kStopInterval{20};

  // An answer may come after this function has returned, so the callbacks share these.
  struct Answers {
    std::mutex mutex;
    std::condition_variable arrived;
    std::size_t count = 0;
    bool is_any_missing = false;
  };
  const auto answers = std::make_shared<Answers>();
  const auto is_over = std::make_shared<std::atomic<bool>>();
  for (const ObjectName& name : names) {
    transport.Start({.type = Transfer::Type::kProbe, .path = name.Path(), .is_cancelled = is_over},
                    [answers](const TransferOutcome& outcome) {
                      const std::lock_guard lock(answers->mutex);
                      ++answers->count;
                      answers->is_any_missing |= outcome.type == TransferOutcome::Type::kAbsent;
                      answers->arrived.notify_one();
                    });
  }

  const Clock::time_point deadline = Clock::now() + longest;
  std::unique_lock lock(answers->mutex);
  while (answers->count < names.size() && Clock::now() < deadline && !must_stop())
    answers->arrived.wait_for(lock, kStopInterval);
  *is_over = true;
  if (answers->count == 0) return SpotCheck::kSilent;
  return answers->is_any_missing ? SpotCheck::kSomeMissing : SpotCheck::kNoneMissing;
}

}  // namespace galley::remote
