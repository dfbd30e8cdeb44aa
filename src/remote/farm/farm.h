// Has other machines run the jobs that no store has. The pipeline only starts a job whose inputs exist, so
// whatever has gathered here when it falls quiet is a wave.
#pragma once

#include <list>
#include <set>

#include "remote/farm/cluster.h"
#include "remote/farm/shipping.h"

namespace galley::remote {

struct FarmCounts {
  std::size_t waves = 0;
  std::size_t batches = 0;
  std::size_t given_back = 0;                    ///< Jobs that it was offered, and that ran here.
  std::map<std::string, std::size_t> by_worker;  ///< Jobs that it ran.
};

/// Every method is safe on any thread.
class Farm {
 public:
  Farm(std::unique_ptr<Cluster> cluster, FarmConfig config, SharedCache& cache, const JobServices& services,
       const StepTable& steps);

  /// `resume` gets a time if the result is now in the cache. No job is sent twice.
  void Offer(Parcel parcel, Resume resume);

  /// Stops its tasks and gives every job back, now and from now on. Returns once it has.
  void Close();

  FarmCounts Counts() const;

 private:
  using Clock = EventThread::Clock;

  struct Offered {
    Parcel parcel;
    Resume resume;
  };

  struct Flight {
    enum class Stage : std::uint8_t { kShipping, kPosting, kDispatched, kReporting, kLanded };

    std::vector<Offered> jobs;
    Stage stage = Stage::kShipping;
    std::size_t number = 0;
    Hash batch;
    TaskId task;
    TaskStatus status;
    std::optional<Clock::time_point> started;
  };
  using FlightPtr = std::shared_ptr<Flight>;

  // Events.
  void Tick();
  void CheckAccess();
  void BeginWave();
  void PostOnceShipped(const FlightPtr& flight);
  void Dispatch(Flight& flight, bool is_posted);
  void Poll();
  void Follow(const FlightPtr& flight, const TaskStatus& status);
  void Land(Flight& flight, const std::optional<Bytes>& report);
  void Accept(Flight& flight, const BatchReport& report);
  void GiveBack(const std::vector<Offered>& jobs);
  void Abandon(Flight& flight);
  void Shut(const std::optional<Error>& why);
  void Say(const std::string& line) const;

  std::unique_ptr<Cluster> cluster_;
  FarmConfig config_;
  SharedCache& cache_;
  const JobServices& services_;
  const StepTable& steps_;
  Shipper shipper_;
  Hash run_ = NewRunId();

  // Only events touch these.
  std::vector<Offered> gathered_;
  std::set<Hash> sent_;
  std::list<FlightPtr> flights_;
  Clock::time_point first_offer_;
  Clock::time_point last_offer_;
  Clock::time_point last_poll_;
  Clock::time_point last_answer_;
  Clock::time_point last_progress_;
  std::size_t failures_in_a_row_ = 0;
  bool has_checked_access_ = false;
  bool is_ticking_ = false;
  bool is_shut_ = false;

  mutable std::mutex counts_mutex_;
  FarmCounts counts_;
  EventThread events_;  ///< Last, so that it stops first.
};

}  // namespace galley::remote
