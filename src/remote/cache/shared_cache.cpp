#include "remote/cache/shared_cache.h"

#include <fmt/core.h>

#include <algorithm>
#include <cassert>
#include <future>

#include "steps/guarded.h"

namespace galley::remote {
namespace {

using namespace std::chrono_literals;

constexpr std::size_t kMostGets = 128;
constexpr std::size_t kMostPuts = 32;
constexpr ByteSize kMostBytesInFlight = Mebibytes(256);

// A job waits for its download, but no job waits for an upload. So uploads get more attempts and more time.
constexpr std::size_t kGetAttempts = 3;
constexpr std::size_t kPutAttempts = 4;
constexpr int kTimeoutsPerPut = 3;
constexpr int kSpotChecksPerTimeout = 5;

// After a passing fault the pause starts short, and doubles for as long as nothing succeeds.
constexpr auto kShortestPause = 2s;
constexpr auto kLongestPause = 1min;
constexpr auto kLongestAskedPause = 10min;
constexpr auto kForEver = 24h * 365;

// With less than either of these in each second, cooking here is quicker.
constexpr std::uint64_t kFewestAnswers = 4;
constexpr std::uint64_t kFewestBytes = 1U << 20U;

TransferOutcome TooSlow() {
  return {TransferOutcome::Type::kLastingFault,
          {},
          "is too slow",
          "see to the server or the network, or raise timeout_seconds under [cache] in galley.toml"};
}

}  // namespace

struct SharedCache::Request {
  Lane& lane;
  ObjectName name;
  ByteSize limit;
  Maker make;
  std::function<void(std::optional<Bytes>)> done;
  std::shared_ptr<const Bytes> body;
  ByteSize weight;
  std::size_t attempts = 0;
  std::optional<TransferOutcome> fault;  ///< Set while the request waits for a retry.
  std::uint64_t answers_before = 0;      ///< Its lane's, when it was first sent.
  std::shared_ptr<std::atomic<bool>> has_ended = std::make_shared<std::atomic<bool>>();
};

SharedCache::SharedCache(CacheAddress address, ThreadPool& pool, std::function<void(Diagnostic)> warn)
    : address_(std::move(address)),
      pool_(pool),
      warn_(std::move(warn)),
      gets_(Transfer::Type::kDownload, {kGetAttempts, kMostGets, address_.timeout}),
      puts_(Transfer::Type::kUpload, {kPutAttempts, kMostPuts, address_.timeout * kTimeoutsPerPut}),
      probes_(Transfer::Type::kProbe, {kGetAttempts, kMostGets, address_.timeout}) {
  if (!IsWritable()) StopPutting();
}

void SharedCache::Get(const ObjectName& name, ByteSize limit, Priority priority,
                      std::function<void(std::optional<Bytes>)> done) {
  const auto decode = [name, limit, done = std::move(done)](const std::optional<Bytes>& object) {
    Result<std::optional<Bytes>> content = Guarded([&]() -> Result<std::optional<Bytes>> {
      return object ? DecodeObject(name, *object, limit) : std::nullopt;
    });
    done(content ? *std::move(content) : std::nullopt);
  };
  Add(std::make_shared<Request>(Request{gets_,
                                        name,
                                        LargestObject(limit),
                                        {},
                                        decode,
                                        {},
                                        name.shelf == ObjectName::Shelf::kBlobs ? limit : ByteSize()}),
      priority);
}

void SharedCache::Put(const ObjectName& name, Maker make, std::function<void(bool)> done) {
  const auto tell = [done = std::move(done)](const std::optional<Bytes>& answer) {
    if (done) done(answer.has_value());
  };
  // A record follows its blob at once, so that an interrupted cook leaves few blobs that nothing names.
  Add(std::make_shared<Request>(Request{puts_, name, Mebibytes(1), std::move(make), tell}),
      name.shelf == ObjectName::Shelf::kBlobs ? Priority::kNormal : Priority::kImmediate);
}

void SharedCache::Probe(const ObjectName& name, std::function<void(bool)> done) {
  const auto tell = [done = std::move(done)](const std::optional<Bytes>& answer) {
    done(answer.has_value());
  };
  Add(std::make_shared<Request>(Request{probes_, name, {}, {}, tell}), Priority::kNormal);
}

SpotCheck SharedCache::CheckSpots(std::span<const ObjectName> names, const std::function<bool()>& must_stop) {
  const SpotCheck found =
      RunSpotCheck(*address_.transport, names, address_.timeout / kSpotChecksPerTimeout, must_stop);
  if (found != SpotCheck::kSilent) has_answered_ = true;
  return found;
}

void SharedCache::PauseAsTooSlow() {
  // The caller may close the coordinator next, so the warning must be out before this returns.
  const auto paused = std::make_shared<std::promise<void>>();
  events_.Post([this, paused] {
    Fail(probes_, TooSlow());
    paused->set_value();
  });
  paused->get_future().wait();
}

void SharedCache::Add(const RequestPtr& request, Priority priority) {
  Lane& lane = request->lane;
  ++lane.unfinished;
  events_.Post([this, &lane, request, priority] {
    priority == Priority::kImmediate ? lane.waiting.push_front(request) : lane.waiting.push_back(request);
    Advance(lane);
  });
}

void SharedCache::StopGetting() {
  Stop(gets_);
}

void SharedCache::StopPutting() {
  Stop(puts_);
}

void SharedCache::StopProbing() {
  Stop(probes_);
}

void SharedCache::Stop(Lane& lane) {
  events_.Post([this, &lane] { Pause(lane, kForEver); });
}

bool SharedCache::WaitUntilIdle(std::chrono::milliseconds longest) {
  std::unique_lock lock(idle_mutex_);
  return became_idle_.wait_for(lock, longest,
                               [&] { return gets_.unfinished + puts_.unfinished + probes_.unfinished == 0; });
}

void SharedCache::InPool(std::function<void()> task, std::function<void()> then) {
  // Each is short, and holds a place in flight.
  pool_.Submit(Priority::kImmediate,
               [task = std::move(task), then = std::move(then), inbox = events_.GetInbox()] {
                 task();
                 inbox->Post(then);
               });
}

void SharedCache::Advance(Lane& lane) {
  while (!lane.waiting.empty() && lane.in_flight < lane.most_in_flight) {
    const RequestPtr request = lane.waiting.front();
    if (lane.in_flight > 0 && lane.weight + request->weight > kMostBytesInFlight) return;
    lane.waiting.pop_front();
    ++lane.in_flight;
    lane.weight += request->weight;
    request->make && !lane.IsPaused() ? Prepare(request) : Send(request);
  }
}

void SharedCache::Prepare(const RequestPtr& request) {
  const auto encode = [request] {
    (void)Guarded([&] {
      if (const std::optional<Bytes> content = request->make())
        request->body = std::make_shared<const Bytes>(EncodeObject(request->name, *content));
      return Status();
    });
  };
  InPool(encode, [this, request] {
    if (!request->body) return End(request, std::nullopt);
    request->lane.weight += request->weight = {request->body->size()};
    Send(request);
  });
}

void SharedCache::Send(const RequestPtr& request) {
  Lane& lane = request->lane;
  if (*request->has_ended) return;
  if (lane.IsPaused()) return End(request, std::nullopt);
  request->fault.reset();
  if (++request->attempts == 1) {
    request->answers_before = lane.answers;
    lane.sent.push_back(request);
    if (lane.sent.size() == 1) Watch(lane);
  }
  address_.transport->Start(
      {lane.type, request->name.Path(), request->body, request->limit, lane.moved, request->has_ended},
      [this, request, inbox = events_.GetInbox()](TransferOutcome outcome) {
        inbox->Post([this, request, answer = std::make_shared<TransferOutcome>(std::move(outcome))] {
          if (*request->has_ended) return;
          has_answered_ = true;
          answer->IsFault() ? TakeFault(request, *answer) : TakeAnswer(request, std::move(*answer));
        });
      });
}

void SharedCache::TakeAnswer(const RequestPtr& request, TransferOutcome outcome) {
  using enum TransferOutcome::Type;
  Lane& lane = request->lane;
  ++lane.answers;
  lane.last_pause = {};
  lane.retries.NoteSuccess(request->attempts);
  if (outcome.type == kTooLarge) {
    Warn(lane, outcome);
  } else if ((warned_of_ == &lane || &lane == &puts_) && is_failing_.exchange(false)) {
    warned_of_ = nullptr;
  }
  End(request, outcome.type == kDone ? std::optional(std::move(outcome.bytes)) : std::nullopt);
}

void SharedCache::TakeFault(const RequestPtr& request, const TransferOutcome& fault) {
  Lane& lane = request->lane;
  if (const std::optional<std::chrono::milliseconds> wait =
          lane.retries.TakeRetry(fault, request->attempts)) {
    // The request keeps its place in flight while it waits, so a throttled lane slows down as a whole.
    request->fault = fault;
    return events_.Post([this, request] { Send(request); }, *wait);
  }
  // One bad object must be replaced, and not shut the cache for good. The server is known to work if it has
  // answered other requests meanwhile, or if this reads a blob, whose record it has only just given.
  const bool reads_blob = &lane != &puts_ && request->name.shelf == ObjectName::Shelf::kBlobs;
  const bool fails_alone = fault.MayPass() && fault.retry_after <= lane.timeout &&
                           (lane.answers > request->answers_before ||
                            (reads_blob && fault.type == TransferOutcome::Type::kServerFault));
  fails_alone ? End(request, std::nullopt) : Fail(lane, fault);
}

void SharedCache::Watch(Lane& lane) {
  events_.Post(
      [this, &lane, watch = ++lane.watch, answers = lane.answers, moved = lane.moved->load()] {
        if (watch != lane.watch || lane.sent.empty()) return;
        const auto enough = [&](std::uint64_t each_second) {
          return std::max<std::uint64_t>(
              1, each_second * static_cast<std::uint64_t>(lane.timeout.count()) / 1000);
        };
        if (lane.answers - answers >= enough(kFewestAnswers) || *lane.moved - moved >= enough(kFewestBytes))
          return Watch(lane);
        // If the oldest request is waiting for a retry, its fault is the cause of the delay.
        Fail(lane, lane.sent.front()->fault.value_or(TooSlow()));
      },
      lane.timeout);
}

void SharedCache::Fail(Lane& lane, const TransferOutcome& fault) {
  assert(fault.IsFault());
  Warn(lane, fault);
  is_failing_ = true;
  lane.last_pause = fault.MayPass()
                        ? std::clamp<Clock::duration>(lane.last_pause * 2, kShortestPause, kLongestPause)
                        : kLongestPause;
  const Clock::duration asked = std::min<std::chrono::milliseconds>(fault.retry_after, kLongestAskedPause);
  const Clock::duration pause = std::max(lane.last_pause, asked);
  // A cache that is full or refuses uploads can still be read.
  Pause(puts_, pause);
  Pause(probes_, pause);
  if (&lane == &gets_) Pause(gets_, pause);
}

void SharedCache::Warn(const Lane& lane, const TransferOutcome& outcome) {
  if (warned_of_ != nullptr) return;
  warned_of_ = &lane;
  warn_({Severity::kWarning, "", 0,
         fmt::format("the shared cache at {} {}, so {}", address_.shown, outcome.why,
                     &lane == &gets_ ? "it is not used" : "some results are not shared yet"),
         outcome.help});
}

void SharedCache::Pause(Lane& lane, Clock::duration pause) {
  lane.paused_until = std::max(lane.paused_until.load(), Clock::now() + pause);
  for (const RequestPtr& request : std::exchange(lane.sent, {})) End(request, std::nullopt);
  Advance(lane);
}

void SharedCache::End(const RequestPtr& request, std::optional<Bytes> answer) {
  *request->has_ended = true;
  std::erase(request->lane.sent, request);
  const auto tell = [request, held = std::make_shared<std::optional<Bytes>>(std::move(answer))] {
    // A transport that hangs must not keep what these hold.
    request->make = nullptr;
    std::exchange(request->done, nullptr)(std::move(*held));
  };
  InPool(tell, [this, &lane = request->lane, weight = request->weight] {
    --lane.in_flight;
    lane.weight -= weight;
    Advance(lane);
    const std::lock_guard lock(idle_mutex_);
    if (--lane.unfinished == 0) became_idle_.notify_all();
  });
}

}  // namespace galley::remote
