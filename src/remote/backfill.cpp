#include "remote/backfill.h"

#include <algorithm>
#include <unordered_set>

#include "steps/guarded.h"

namespace galley::remote {
namespace {

constexpr std::size_t kSampleSize = 8;

/// This many results are probed and sent before the next are, which bounds how long it takes to stop.
constexpr std::size_t kResultsAtOnce = 256;

constexpr std::chrono::milliseconds kIdleInterval{500};

/// How often a coordinator that stays open makes a spot check. Cooks also leave a silent cache alone this
/// long.
constexpr std::chrono::minutes kSampleInterval{10};

/// How often a coordinator that stays open looks for unsettled sources, and offers a working cache the
/// results that it has turned down, such as those too large for it.
constexpr std::chrono::minutes kRepeatInterval{1};

/// Calls `start(result, done)` for each result, and waits until every `done` has been called.
void AwaitEach(const std::vector<const JobResult*>& results, const auto& start) {
  if (results.empty()) return;
  const auto ended = std::make_shared<std::promise<void>>();
  std::future<void> all_ended = ended->get_future();
  const JobExchange::Done done = AfterAll(results.size(), [ended](bool /*all*/) { ended->set_value(); });
  for (const JobResult* result : results) start(*result, done);
  all_ended.wait();
}

}  // namespace

Backfill::Backfill(SharedCache& cache, JobExchange& exchange, CacheLedger& ledger, const LiveResults& live)
    : cache_(cache),
      exchange_(exchange),
      ledger_(ledger),
      live_(live),
      thread_(std::async(std::launch::async, [this] {
        // If memory runs out, the holes are left for the next cook.
        (void)Guarded([this] {
          Run();
          return Status();
        });
      })) {}

void Backfill::BeginToFinish(Backlog backlog) {
  if (backlog == Backlog::kLeave && !must_stop_.exchange(true)) cache_.StopProbing();
  const std::lock_guard lock(mutex_);
  is_finishing_ = true;
  told_to_finish_.notify_one();
}

bool Backfill::WaitUntilFinished(std::chrono::milliseconds longest) const {
  return thread_.wait_for(longest) == std::future_status::ready;
}

void Backfill::Run() {
  CheckSample();
  while (Rest()) {
    if (live_.IsIdle() && cache_.WaitUntilIdle({}) && CanGoOn()) WorkWhileIdle();
  }
  // The cook's own uploads come first, so that none of them is taken for a hole.
  while (!must_stop_ && !cache_.WaitUntilIdle(kIdleInterval)) {
  }
  FillHoles();
}

bool Backfill::Rest() {
  std::unique_lock lock(mutex_);
  return !told_to_finish_.wait_for(lock, kIdleInterval, [&] { return is_finishing_; });
}

void Backfill::WorkWhileIdle() {
  if (Clock::now() >= next_sample_) CheckSample();
  // Work that a fault cuts short stays due, so it goes on as soon as the cache's pause is over.
  if (ledger_.OwedCount() > 0 && Clock::now() >= next_owed_ && SendOwed() && ledger_.OwedCount() > 0)
    next_owed_ = Clock::now() + kRepeatInterval;
  if (Clock::now() >= next_survey_ && CanGoOn() && OfferUnsettled())
    next_survey_ = Clock::now() + kRepeatInterval;
  ledger_.Save();
}

void Backfill::CheckSample() {
  next_sample_ = Clock::now() + kSampleInterval;
  const auto now = std::chrono::floor<std::chrono::seconds>(std::chrono::system_clock::now());
  const std::chrono::sys_seconds silent_at = ledger_.SilentAt();
  if (now >= silent_at && now < silent_at + kSampleInterval) return;
  const std::vector<ObjectName> sample = ledger_.Sample(kSampleSize);
  if (sample.empty()) return;
  const SpotCheck found = cache_.CheckSpots(sample, [this] { return must_stop_.load(); });
  was_sample_silent_ = found == SpotCheck::kSilent && !must_stop_;
  if (was_sample_silent_) ledger_.SetSilentAt(now);
  if (found == SpotCheck::kSomeMissing) ledger_.ForgetHeld();
}

void Backfill::FillHoles() {
  if (!CanGoOn() || !SendOwed()) return;
  const std::size_t owed = ledger_.OwedCount();
  if (OfferUnsettled() && ledger_.OwedCount() > owed) SendOwed();
}

bool Backfill::SendOwed() {
  // A busy server may fail some uploads and take others, so this goes on for as long as the debt shrinks.
  for (std::size_t before = SIZE_MAX;;) {
    const std::vector<JobResult> owed = ledger_.Owed();
    if (owed.empty() || owed.size() >= std::exchange(before, owed.size())) return true;
    for (std::size_t first = 0; first < owed.size(); first += kResultsAtOnce) {
      if (!Offer(std::span(owed).subspan(first, std::min(kResultsAtOnce, owed.size() - first)))) return false;
    }
  }
}

bool Backfill::OfferUnsettled() {
  const Hash version = live_.Version();
  if (ledger_.IsSettledAt(version)) return true;
  const std::vector<PublishedSource> sources = live_.Sources();
  const std::vector<PublishedSource> unsettled = ledger_.Unsettled(sources);
  bool is_all_settled = true;
  for (auto next = unsettled.begin(); next != unsettled.end();) {
    std::vector<SourceResults> group;
    std::vector<JobResult> unknown;
    std::unordered_set<Hash> keys;
    for (; next != unsettled.end() && std::max(group.size(), unknown.size()) < kResultsAtOnce; ++next) {
      std::optional<SourceResults> results = live_.ResultsOf(next->path);
      is_all_settled &= results && results->digest == next->digest;
      if (!results) continue;
      for (const JobResult& result : results->shared) {
        if (!ledger_.Knows(result.key) && keys.insert(result.key).second) unknown.push_back(result);
      }
      group.push_back(*std::move(results));
    }
    if (!Offer(unknown)) return false;
    for (const SourceResults& source : group) is_all_settled &= ledger_.Settle(source);
  }
  ledger_.KeepOnly(sources, is_all_settled ? version : Hash());
  return true;
}

/// If this returns true, each result is now held or owed, unless this machine no longer has it.
bool Backfill::Offer(std::span<const JobResult> results) {
  if (results.empty()) return !must_stop_;
  if (!CanGoOn() || !MakeContact(results.front().key)) return false;

  // Even an owed result is probed first, since a cook that could not reach the cache owes all that it made.
  std::vector<const JobResult*> to_probe;
  std::vector<const JobResult*> to_send;
  for (const JobResult& result : results) (result.replaces ? to_send : to_probe).push_back(&result);
  std::mutex to_send_mutex;
  AwaitEach(to_probe, [&](const JobResult& result, const JobExchange::Done& done) {
    exchange_.Probe(result, [&, done](bool is_held) {
      if (!is_held) {
        const std::lock_guard lock(to_send_mutex);
        to_send.push_back(&result);
      }
      done(is_held);
    });
  });
  if (!CanGoOn()) return false;
  AwaitEach(to_send,
            [&](const JobResult& result, const JobExchange::Done& done) { exchange_.Share(result, done); });
  return CanGoOn();
}

/// A cook with no job to run has not used the cache yet, and must not wait out the whole timeout if it hangs.
bool Backfill::MakeContact(const Hash& any_key) {
  const ObjectName name{.hash = any_key};
  const bool is_silent = !cache_.HasAnswered() &&
                         (std::exchange(was_sample_silent_, false) || cache_.CheckSpots({&name, 1}, [this] {
                           return must_stop_.load();
                         }) == SpotCheck::kSilent);
  if (!is_silent) ledger_.SetSilentAt({});
  if (is_silent && !must_stop_) cache_.PauseAsTooSlow();
  return !is_silent;
}

}  // namespace galley::remote
