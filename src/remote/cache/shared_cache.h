// Gets and puts objects, many at once, and never fails: whatever goes wrong is a miss.
//
// A passing fault is tried again twice. After that, or a lasting fault, or a spell of too little progress,
// all that is under way in that direction ends at once, there is one warning, and the cache is left alone for
// a minute.
#pragma once

#include <deque>

#include "base/thread_pool.h"
#include "galley/diagnostic.h"
#include "remote/cache/address.h"
#include "remote/cache/object.h"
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

  /// Each fails those under way, and all later ones.
  void StopGetting();
  void StopPutting();

  /// False if `longest` passes first.
  bool WaitUntilIdle(std::chrono::milliseconds longest);

  bool IsWritable() const { return address_.is_writable; }
  bool IsGetting() const { return gets_.unfinished > 0; }
  bool IsFailing() const { return is_failing_; }
  ByteSize Downloaded() const { return {*gets_.moved}; }
  ByteSize Uploaded() const { return {*puts_.moved}; }

 private:
  struct Request;
  using RequestPtr = std::shared_ptr<Request>;

  struct Lane {
    std::size_t most_in_flight = 0;
    std::chrono::milliseconds patience{};
    std::shared_ptr<std::atomic<std::uint64_t>> moved = std::make_shared<std::atomic<std::uint64_t>>();
    std::atomic<std::size_t> unfinished = 0;

    // Only events touch the rest.
    std::deque<RequestPtr> waiting;
    std::vector<RequestPtr> sent;  ///< With the transport, or about to be again.
    std::size_t in_flight = 0;     ///< Those, and those that are with the pool.
    ByteSize weight;
    EventThread::Clock::time_point resting_until;
    std::uint64_t answers = 0;
    std::uint64_t watch = 0;  ///< Tells the check of progress that counts from earlier ones.
  };

  void Add(Lane& lane, const RequestPtr& request, Priority priority);
  void InPool(std::function<void()> task, std::function<void()> then);
  void Stop(Lane& lane);

  // Events.
  void Advance(Lane& lane);
  void Prepare(const RequestPtr& request);
  void Send(const RequestPtr& request);
  void Take(const RequestPtr& request, TransferOutcome outcome);
  void Watch(Lane& lane);
  void GiveUp(Lane& lane, EventThread::Clock::duration rest);
  void Fail(Lane& lane, const TransferOutcome& outcome);
  void Warn(const Lane& lane, const TransferOutcome& outcome);
  void End(const RequestPtr& request, std::optional<Bytes> answer);

  CacheAddress address_;
  ThreadPool& pool_;
  std::function<void(Diagnostic)> warn_;
  Lane gets_;
  Lane puts_;
  std::atomic<bool> is_failing_ = false;
  const Lane* warned_of_ = nullptr;  ///< Until that works again after a rest.
  std::mutex idle_mutex_;
  std::condition_variable became_idle_;
  EventThread events_;  ///< Last, so that it stops first.
};

}  // namespace galley::remote
