#include "remote/cache/shared_cache.h"

#include <fmt/core.h>

#include <algorithm>

#include "steps/guarded.h"

namespace galley::remote {
namespace {

using namespace std::chrono_literals;
using Clock = EventThread::Clock;

constexpr std::size_t kMostGets = 128;
constexpr std::size_t kMostPuts = 32;
constexpr ByteSize kMostBytesInFlight = Mebibytes(256);
constexpr std::array kBackOff = {100ms, 400ms};
constexpr auto kRest = 1min;
constexpr auto kForEver = 24h * 365;

// With less than either of these in each second, cooking here is quicker.
constexpr std::uint64_t kFewestAnswers = 4;
constexpr std::uint64_t kFewestBytes = 1U << 20U;

/// No cook waits for an upload.
constexpr int kPatienceWithPuts = 3;

}  // namespace

struct SharedCache::Request {
  Lane& lane;
  ObjectName name;
  ByteSize limit;
  Maker make;
  std::function<void(std::optional<Bytes>)> done;
  std::shared_ptr<const Bytes> body;
  ByteSize weight;
  std::size_t retries = 0;
  std::uint64_t answers_before = 0;  ///< Its lane's, when it was first sent.
  std::shared_ptr<std::atomic<bool>> has_ended = std::make_shared<std::atomic<bool>>();
};

SharedCache::SharedCache(CacheAddress address, ThreadPool& pool, std::function<void(Diagnostic)> warn)
    : address_(std::move(address)),
      pool_(pool),
      warn_(std::move(warn)),
      gets_{kMostGets, address_.timeout},
      puts_{kMostPuts, address_.timeout * kPatienceWithPuts} {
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
  Add(gets_,
      std::make_shared<Request>(Request{gets_,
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
  Add(puts_, std::make_shared<Request>(Request{puts_, name, Mebibytes(1), std::move(make), tell}),
      name.shelf == ObjectName::Shelf::kBlobs ? Priority::kNormal : Priority::kImmediate);
}

void SharedCache::Add(Lane& lane, const RequestPtr& request, Priority priority) {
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

void SharedCache::Stop(Lane& lane) {
  events_.Post([this, &lane] { GiveUp(lane, kForEver); });
}

bool SharedCache::WaitUntilIdle(std::chrono::milliseconds longest) {
  std::unique_lock lock(idle_mutex_);
  return became_idle_.wait_for(lock, longest, [&] { return gets_.unfinished + puts_.unfinished == 0; });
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
    request->make&& Clock::now() >= lane.resting_until ? Prepare(request) : Send(request);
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
  if (Clock::now() < lane.resting_until) return End(request, std::nullopt);
  if (request->retries == 0) {
    request->answers_before = lane.answers;
    lane.sent.push_back(request);
    if (lane.sent.size() == 1) Watch(lane);
  }
  address_.transport->Start(
      {request->name.Path(), request->body, request->limit, lane.moved, request->has_ended},
      [this, request, inbox = events_.GetInbox()](TransferOutcome outcome) {
        inbox->Post([this, request, answer = std::make_shared<TransferOutcome>(std::move(outcome))] {
          Take(request, std::move(*answer));
        });
      });
}

void SharedCache::Take(const RequestPtr& request, TransferOutcome outcome) {
  using enum TransferOutcome::Type;
  Lane& lane = request->lane;
  if (*request->has_ended) return;
  if ((outcome.type == kPassingFault || outcome.type == kBadAnswer) && request->retries < kBackOff.size()) {
    // Spread by the name, so that a hundred do not come back at once.
    const auto wait = kBackOff.at(request->retries++);
    return events_.Post([this, request] { Send(request); }, wait + wait * request->name.hash.bytes[0] / 512);
  }
  // One bad object must be replaced, and not shut the cache for good. A blob's record has only just come.
  if (outcome.type == kBadAnswer &&
      (request->name.shelf == ObjectName::Shelf::kBlobs || lane.answers > request->answers_before))
    return End(request, std::nullopt);
  if (outcome.type == kPassingFault || outcome.type == kBadAnswer || outcome.type == kLastingFault)
    return Fail(lane, outcome);
  ++lane.answers;
  if (outcome.type == kTooLarge) Warn(lane, outcome);
  if (outcome.type == kDone && warned_of_ == &lane && is_failing_.exchange(false)) warned_of_ = nullptr;
  End(request, outcome.type == kDone ? std::optional(std::move(outcome.bytes)) : std::nullopt);
}

void SharedCache::Watch(Lane& lane) {
  events_.Post(
      [this, &lane, watch = ++lane.watch, answers = lane.answers, moved = lane.moved->load()] {
        if (watch != lane.watch || lane.sent.empty()) return;
        const auto enough = [&](std::uint64_t each_second) {
          return std::max<std::uint64_t>(
              1, each_second * static_cast<std::uint64_t>(lane.patience.count()) / 1000);
        };
        if (lane.answers - answers >= enough(kFewestAnswers) || *lane.moved - moved >= enough(kFewestBytes))
          return Watch(lane);
        Fail(lane,
             {.why = "is too slow",
              .help =
                  "see to the server or the network, or raise timeout_seconds under [cache] in galley.toml"});
      },
      lane.patience);
}

void SharedCache::Fail(Lane& lane, const TransferOutcome& outcome) {
  Warn(lane, outcome);
  is_failing_ = true;
  GiveUp(puts_, kRest);
  if (&lane == &gets_) GiveUp(gets_, kRest);
}

void SharedCache::Warn(const Lane& lane, const TransferOutcome& outcome) {
  if (warned_of_ != nullptr) return;
  warned_of_ = &lane;
  warn_({Severity::kWarning, "", 0,
         fmt::format("the shared cache at {} {}, so {}", address_.shown, outcome.why,
                     &lane == &gets_ ? "it is not used" : "some results are not shared"),
         outcome.help});
}

void SharedCache::GiveUp(Lane& lane, Clock::duration rest) {
  lane.resting_until = std::max(lane.resting_until, Clock::now() + rest);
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
