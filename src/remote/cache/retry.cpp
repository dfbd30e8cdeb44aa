#include "remote/cache/retry.h"

#include <algorithm>
#include <cassert>

namespace galley::remote {
namespace {

/// A retry costs this many tokens, and a request that succeeds at once earns one.
constexpr std::size_t kTokensPerRetry = 5;

/// The longest wait before the first retry. Each later retry doubles it.
std::chrono::milliseconds FirstWait(TransferOutcome::Type fault) {
  using enum TransferOutcome::Type;
  return std::chrono::milliseconds(fault == kThrottled ? 1000 : fault == kUnreachable ? 100 : 300);
}

}  // namespace

RetryPolicy::RetryPolicy(const RetryLimits& limits)
    : limits_(limits),
      capacity_(limits.requests_in_flight * (limits.attempts - 1) * kTokensPerRetry),
      tokens_(capacity_) {
  assert(limits.attempts >= 1);
}

std::optional<std::chrono::milliseconds> RetryPolicy::TakeRetry(const TransferOutcome& fault,
                                                                std::size_t attempts) {
  assert(attempts >= 1);
  if (!fault.MayPass() || attempts >= limits_.attempts || tokens_ < kTokensPerRetry ||
      fault.retry_after > limits_.longest_wait)
    return std::nullopt;
  tokens_ -= kTokensPerRetry;
  // Only half of the wait is random. That still spreads the requests that failed together, and it guarantees
  // that two retries outlast a second of throttling.
  const std::chrono::milliseconds half = FirstWait(fault.type) * (1 << (attempts - 1)) / 2;
  std::uniform_int_distribution<std::chrono::milliseconds::rep> jitter(0, half.count());
  return std::max(half, fault.retry_after) + std::chrono::milliseconds(jitter(random_));
}

void RetryPolicy::NoteSuccess(std::size_t attempts) {
  assert(attempts >= 1);
  tokens_ = std::min(capacity_, tokens_ + (attempts == 1 ? 1 : (attempts - 1) * kTokensPerRetry));
}

}  // namespace galley::remote
