// Gets, puts and probes objects, many at once, and never fails: whatever goes wrong is a miss.
//
// Each of the three kinds of request has a lane of its own. A request that meets a passing fault is sent
// again as retry.h says. If it runs out of retries while others succeed, it fails alone. Otherwise the cache
// as a whole is in trouble, as it is after a lasting fault or a spell of too little progress. Then there is
// one warning, and the lane pauses: its requests fail at once until the pause is over, so no cook waits for a
// dead cache. The caller learns of each upload that failed, and backfill.h sends those later.
#pragma once

#include <deque>

#include "base/thread_pool.h"
#include "galley/diagnostic.h"
#include "remote/cache/address.h"
#include "remote/cache/retry.h"
#include "remote/cache/spot_check.h"
#include "remote/event_thread.h"

namespace galley::remote {

inline constexpr ByteSize kLargestRecord = Mebibytes(64);

/// Every method is safe on any thread. Callbacks run in the pool, which must outlast WaitUntilIdle, and must
/// not wait. Nothing in the pool ever waits for the cache.
class SharedCache {
 public:
  using Maker = std::function<std::optional<Bytes>()>;

  SharedCache(CacheAddress address, ThreadPool& pool, std::function<void(Diagnostic)> warn);

  /// The content, checked, if there is any within `limit`. A blob's limit must be its size, which counts
  /// against what may be in flight.
  void Get(const ObjectName& name, ByteSize limit, Priority priority,
           std::function<void(std::optional<Bytes>)> done);

  /// `make` runs when its turn comes, so a long queue holds little memory. It may give nothing.
  void Put(const ObjectName& name, Maker make, std::function<void(bool is_stored)> done = {});

  /// Finds out whether an upload of the object is needed, without downloading it.
  void Probe(const ObjectName& name, std::function<void(bool is_there)> done);

  /// Runs a spot check that waits for a fifth of the cache's timeout at most. Never call this in the pool.
  SpotCheck CheckSpots(std::span<const ObjectName> names, const std::function<bool()>& must_stop);

  /// Warns that the cache is too slow, and pauses uploads and probes.
  void PauseAsTooSlow();

  /// Each fails the requests of its kind that are under way, and all later ones.
  void StopGetting();
  void StopPutting();
  void StopProbing();

  /// False if `longest` passes first.
  bool WaitUntilIdle(std::chrono::milliseconds longest);

  std::string Location() const { return address_.transport->Location(); }
  bool IsWritable() const { return address_.is_writable; }
  bool IsGetting() const { return gets_.unfinished > 0; }
  bool IsFailing() const { return is_failing_; }

  /// True if any request has ended in time, even with a fault. So the cache does not hang.
  bool HasAnswered() const { return has_answered_; }

  /// True while an upload or a probe would fail at once.
  bool IsSharingPaused() const { return puts_.IsPaused() || probes_.IsPaused(); }

  ByteSize Downloaded() const { return {*gets_.moved}; }
  ByteSize Uploaded() const { return {*puts_.moved}; }

 private:
  using Clock = EventThread::Clock;
  struct Request;
  using RequestPtr = std::shared_ptr<Request>;

  struct Lane {
    Lane(Transfer::Type transfers, const RetryLimits& limits)
        : type(transfers),
          most_in_flight(limits.requests_in_flight),
          timeout(limits.longest_wait),
          retries(limits) {}

    bool IsPaused() const { return Clock::now() < paused_until.load(); }

    const Transfer::Type type;
    const std::size_t most_in_flight;
    const std::chrono::milliseconds timeout;  ///< The lane is paused after this long with little progress.
    std::shared_ptr<std::atomic<std::uint64_t>> moved = std::make_shared<std::atomic<std::uint64_t>>();
    std::atomic<std::size_t> unfinished = 0;
    std::atomic<Clock::time_point> paused_until{};

    // Only events touch the rest.
    RetryPolicy retries;
    std::deque<RequestPtr> waiting;
    std::vector<RequestPtr> sent;  ///< With the transport, or about to be again.
    std::size_t in_flight = 0;     ///< Those, and those that are with the pool.
    ByteSize weight;
    Clock::duration last_pause{};  ///< Zero if a request has succeeded since.
    std::uint64_t answers = 0;
    std::uint64_t watch = 0;  ///< Tells the check of progress that counts from earlier ones.
  };

  void Add(const RequestPtr& request, Priority priority);
  void InPool(std::function<void()> task, std::function<void()> then);
  void Stop(Lane& lane);

  // Events.
  void Advance(Lane& lane);
  void Prepare(const RequestPtr& request);
  void Send(const RequestPtr& request);
  void TakeAnswer(const RequestPtr& request, TransferOutcome outcome);
  void TakeFault(const RequestPtr& request, const TransferOutcome& fault);
  void Watch(Lane& lane);
  void Pause(Lane& lane, Clock::duration pause);
  void Fail(Lane& lane, const TransferOutcome& fault);
  void Warn(const Lane& lane, const TransferOutcome& outcome);
  void End(const RequestPtr& request, std::optional<Bytes> answer);

  CacheAddress address_;
  ThreadPool& pool_;
  std::function<void(Diagnostic)> warn_;
  Lane gets_;
  Lane puts_;
  Lane probes_;
  std::atomic<bool> is_failing_ = false;
  std::atomic<bool> has_answered_ = false;
  const Lane* warned_of_ = nullptr;  ///< Until the cache works again after a pause.
  std::mutex idle_mutex_;
  std::condition_variable became_idle_;
  EventThread events_;  ///< Last, so that it stops first.
};

}  // namespace galley::remote
