#include "remote/farm/farm.h"

#include <fmt/core.h>

#include <algorithm>
#include <cassert>
#include <future>

#include "base/text.h"
#include "remote/farm/balance.h"

namespace galley::remote {
namespace {

using namespace std::chrono_literals;

constexpr auto kTick = 20ms;
constexpr auto kQuiet = 100ms;
constexpr auto kLongestGathering = 10s;
constexpr auto kPollInterval = 200ms;
constexpr auto kLongestSilence = 10s;
constexpr std::size_t kWorkersIfUnknown = 8;
constexpr std::size_t kMostFailuresInARow = 3;

}  // namespace

Farm::Farm(std::unique_ptr<Cluster> cluster, FarmConfig config, SharedCache& cache,
           const JobServices& services, const StepTable& steps)
    : cluster_(std::move(cluster)),
      config_(std::move(config)),
      cache_(cache),
      services_(services),
      steps_(steps),
      shipper_(cache, services) {}

void Farm::Offer(Parcel parcel, Resume resume) {
  events_.Post([this, job = Offered{std::move(parcel), std::move(resume)}] {
    if (!is_shut_ && !std::exchange(has_checked_access_, true)) CheckAccess();
    if (is_shut_ || sent_.contains(job.parcel.job.key)) return GiveBack({job});
    last_offer_ = Clock::now();
    if (gathered_.empty()) first_offer_ = last_offer_;
    gathered_.push_back(job);
    if (!std::exchange(is_ticking_, true)) Tick();
  });
}

void Farm::Close() {
  const auto closed = std::make_shared<std::promise<void>>();
  events_.Post([this, closed] {
    Shut(std::nullopt);
    closed->set_value();
  });
  closed->get_future().wait();
}

FarmCounts Farm::Counts() const {
  const std::lock_guard lock(counts_mutex_);
  return counts_;
}

void Farm::Tick() {
  // The cache has given its own warning.
  if (cache_.IsFailing()) Shut(std::nullopt);
  const Clock::time_point now = Clock::now();
  if (!gathered_.empty() &&
      ((now - last_offer_ > kQuiet && !cache_.IsGetting()) || now - first_offer_ > kLongestGathering))
    BeginWave();
  for (const FlightPtr& flight : flights_) {
    if (flight->stage == Flight::Stage::kShipping) PostOnceShipped(flight);
  }
  if (now - last_poll_ > kPollInterval) Poll();
  flights_.remove_if([](const FlightPtr& flight) { return flight->stage == Flight::Stage::kLanded; });
  is_ticking_ = !gathered_.empty() || !flights_.empty();
  if (is_ticking_) events_.Post([this] { Tick(); }, kTick);
}

void Farm::CheckAccess() {
  const Result<std::vector<std::string>> shortfalls = cluster_->CheckAccess();
  if (!shortfalls) return Shut(shortfalls.GetError());
  for (const std::string& shortfall : *shortfalls) Say(shortfall);
}

void Farm::BeginWave() {
  assert(has_checked_access_);
  if (!config_.workers) {
    const Result<std::size_t> workers = cluster_->CountWorkers();
    if (!workers)
      Say(fmt::format("{} {}, so {} workers are assumed. Set workers under [farm] in galley.toml",
                      cluster_->Name(), workers.GetError().message, kWorkersIfUnknown));
    config_.workers =
        static_cast<std::uint32_t>(std::max<std::size_t>(workers ? *workers : kWorkersIfUnknown, 1));
  }
  std::vector<Offered> wave = std::exchange(gathered_, {});
  std::vector<ByteSize> memories;
  memories.reserve(wave.size());
  for (const Offered& each : wave) memories.push_back(each.parcel.job.memory);
  const std::vector<std::vector<std::size_t>> batches = Balance(memories, config_.workers.value());
  const std::lock_guard lock(counts_mutex_);
  Say(fmt::format("wave {}: {} jobs in {} batches", ++counts_.waves, wave.size(), batches.size()));
  for (const std::vector<std::size_t>& jobs : batches) {
    Flight& flight = *flights_.emplace_back(std::make_shared<Flight>());
    for (const std::size_t job : jobs) shipper_.Ship(flight.jobs.emplace_back(std::move(wave[job])).parcel);
  }
}

void Farm::PostOnceShipped(const FlightPtr& flight) {
  // Uploads end in about the order in which they began, so this seldom looks further than the last.
  std::vector<bool> is_shipped;
  for (auto each = flight->jobs.rbegin(); each != flight->jobs.rend(); ++each) {
    const std::optional<bool> checked = shipper_.Check(each->parcel.job);
    if (!checked) return;
    is_shipped.push_back(*checked);
  }
  Batch batch{run_};
  for (Offered& each : std::exchange(flight->jobs, {})) {
    if (is_shipped.back()) {
      sent_.insert(each.parcel.job.key);
      batch.jobs.push_back(flight->jobs.emplace_back(std::move(each)).parcel.job);
    } else {
      each.resume(std::nullopt);
    }
    is_shipped.pop_back();
  }
  flight->stage = batch.jobs.empty() ? Flight::Stage::kLanded : Flight::Stage::kPosting;
  if (batch.jobs.empty()) return;
  const Bytes bytes = Sign(BuildOf(steps_), batch);
  flight->batch = Hash::Of(bytes);
  cache_.Put(
      {ObjectName::Shelf::kBatches, flight->batch}, [bytes] { return bytes; },
      [this, flight, inbox = events_.GetInbox()](bool is_stored) {
        inbox->Post([this, flight, is_stored] { Dispatch(*flight, is_stored); });
      });
}

void Farm::Dispatch(Flight& flight, bool is_posted) {
  if (!is_posted || is_shut_) return Abandon(flight);
  const Result<TaskId> task = cluster_->Dispatch(flight.batch);
  if (!task) return Shut(task.GetError());
  if (std::ranges::none_of(flights_,
                           [](const FlightPtr& each) { return each->stage == Flight::Stage::kDispatched; }))
    last_progress_ = Clock::now();
  last_answer_ = Clock::now();
  flight.task = *task;
  flight.stage = Flight::Stage::kDispatched;
  const std::lock_guard lock(counts_mutex_);
  flight.number = ++counts_.batches;
}

void Farm::Poll() {
  if (std::ranges::none_of(flights_,
                           [](const FlightPtr& each) { return each->stage == Flight::Stage::kDispatched; }))
    return;
  const Result<std::map<TaskId, TaskStatus>> tasks = cluster_->Poll();
  last_poll_ = Clock::now();
  if (!tasks) return last_poll_ - last_answer_ > kLongestSilence ? Shut(tasks.GetError()) : void();
  last_answer_ = last_poll_;
  for (const FlightPtr& flight : flights_) {
    // One that is not listed has been purged.
    const auto task = tasks->find(flight->task);
    if (flight->stage == Flight::Stage::kDispatched)
      Follow(flight, task != tasks->end() ? task->second : TaskStatus{TaskStatus::State::kFailed});
  }
  if (last_poll_ - last_progress_ > config_.queue_time)
    Shut(Error{ErrorCode::kSystem, fmt::format("has run nothing for {} s", config_.queue_time.count()),
               "see `nomad job status`, or raise queue_seconds under [farm] in galley.toml"});
}

void Farm::Follow(const FlightPtr& flight, const TaskStatus& status) {
  using enum TaskStatus::State;
  if (std::exchange(flight->status, status).failed_tries < status.failed_tries)
    Say(fmt::format("batch {} failed {}", flight->number, cluster_->Explain(flight->task)));
  if (status.state == kQueued) return flight->started.reset();
  last_progress_ = last_poll_;
  if (status.state == kRunning) {
    flight->started = flight->started.value_or(last_poll_);
    if (last_poll_ - *flight->started <= config_.batch_time) return;
    Say(fmt::format("batch {} has taken more than batch_seconds, so it is stopped and done here",
                    flight->number));
    return Abandon(*flight);
  }
  if (status.has_leftovers) (void)cluster_->Stop(flight->task);
  flight->stage = Flight::Stage::kReporting;
  cache_.Get({ObjectName::Shelf::kReports, flight->batch}, kLargestRecord, Priority::kImmediate,
             [this, flight, inbox = events_.GetInbox()](const std::optional<Bytes>& report) {
               inbox->Post([this, flight, report] { Land(*flight, report); });
             });
}

void Farm::Land(Flight& flight, const std::optional<Bytes>& report) {
  if (flight.stage != Flight::Stage::kReporting) return;
  const std::string build = BuildOf(steps_);
  const auto [signer, message] = report ? ReadSigned(*report, build) : std::pair(build, ByteSpan());
  if (const std::optional<BatchReport> read = Unpack<BatchReport>(message);
      read && read->jobs.size() == flight.jobs.size())
    return Accept(flight, *read);
  Say(fmt::format("batch {} was not done, so it is done here", flight.number));
  Abandon(flight);
  if (signer != build)
    return Shut(Invalid(fmt::format("has a worker that is {}, and this is {}", signer, build),
                        "install the same build on every machine"));
  if (++failures_in_a_row_ == kMostFailuresInARow)
    Shut(Invalid("fails batch after batch",
                 "check that the job file names this cache, and that its machines have galley and the "
                 "cache's secrets"));
}

void Farm::Accept(Flight& flight, const BatchReport& report) {
  failures_in_a_row_ = 0;
  flight.stage = Flight::Stage::kLanded;
  const std::string worker = ValidUtf8(report.worker);
  std::vector<Offered> undone;
  std::vector<Offered> jobs = std::exchange(flight.jobs, {});
  for (std::size_t i = 0; i < jobs.size(); ++i) {
    const JobReport& job = report.jobs[i];
    for (const SentBlob& product : job.products) shipper_.NoteShipped(product);
    if (job.outcome == JobReport::Outcome::kFailed)
      Say(fmt::format("{} on {}: {}; it is tried here", jobs[i].parcel.job.source, worker,
                      ValidUtf8(job.error)));
    job.outcome == JobReport::Outcome::kShared ? jobs[i].resume(job.time)
                                               : undone.push_back(std::move(jobs[i]));
  }
  Say(fmt::format("batch {}: {} did {} of {} jobs", flight.number, worker, jobs.size() - undone.size(),
                  jobs.size()));
  {
    const std::lock_guard lock(counts_mutex_);
    counts_.by_worker[worker] += jobs.size() - undone.size();
  }
  GiveBack(undone);
}

void Farm::GiveBack(const std::vector<Offered>& jobs) {
  const std::lock_guard lock(counts_mutex_);
  counts_.given_back += jobs.size();
  for (const Offered& job : jobs) job.resume(std::nullopt);
}

void Farm::Abandon(Flight& flight) {
  if (flight.stage == Flight::Stage::kDispatched) (void)cluster_->Stop(flight.task);
  flight.stage = Flight::Stage::kLanded;
  GiveBack(std::exchange(flight.jobs, {}));
}

void Farm::Shut(const std::optional<Error>& why) {
  if (std::exchange(is_shut_, true)) return;
  if (why)
    services_.feed.Problem({Severity::kWarning, "", 0,
                            fmt::format("{} {}, so the rest is cooked here", cluster_->Name(), why->message),
                            why->help});
  GiveBack(std::exchange(gathered_, {}));
  bool is_reachable = true;
  for (const FlightPtr& flight : flights_) {
    if (flight->stage == Flight::Stage::kDispatched && is_reachable)
      is_reachable = static_cast<bool>(cluster_->Stop(flight->task));
    flight->stage = Flight::Stage::kLanded;
    Abandon(*flight);
  }
  if (!is_reachable) Say("its tasks could not be stopped, and will run to their end");
}

void Farm::Say(const std::string& line) const {
  services_.feed.Log({}, "farm: " + line);
}

}  // namespace galley::remote
