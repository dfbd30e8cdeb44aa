// The scheduler and the publisher with no threads. The test runs each task by hand and moves the clock
// itself, and the project's files and GameData are in memory. Only the two SQLite files are on disk, in a
// temporary folder.
#pragma once

#include <list>
#include <random>

#include "pipeline/project_scanner.h"
#include "pipeline/toy_project.h"

namespace galley::test {

class FakePool final : public TaskQueue {
 public:
  Handle Submit(Priority priority, std::function<void()> task, ByteSize memory) override;
  void Raise(const Handle& task, Priority priority) override;

  /// Runs the task that a pool of one thread would: the oldest of the most urgent. Returns false if there is
  /// none.
  bool RunNext();

  /// Runs any one of the tasks, as if it had been the first of many threads to end.
  bool RunAny(std::mt19937& random);

 private:
  struct Task {
    Priority priority = Priority::kNormal;
    std::function<void()> work;
  };
  using Tasks = std::list<std::shared_ptr<Task>>;

  bool Run(Tasks::iterator task);

  Tasks tasks_;
};

class SteppedPipeline {
 public:
  explicit SteppedPipeline(const Files& files);
  SteppedPipeline(const SteppedPipeline&) = delete;
  SteppedPipeline& operator=(const SteppedPipeline&) = delete;
  ~SteppedPipeline();

  void Write(const std::string& path, std::string_view text) const;
  void Remove(const std::string& path) const;
  bool Has(const std::string& path) const;

  /// Each of these queues sources, and admits them to the pool.
  void Scan();
  void Enqueue(const std::string& path, Priority priority);
  void ReportChange(const std::string& path);

  bool Cancel(const std::string& path);

  /// Admits what is queued, and runs one task. The publisher does nothing meanwhile.
  bool RunOneTask();
  void RunUntil(const std::function<bool()>& holds);

  /// Moves the clock on, lets the publisher do what is then due, and delivers the events.
  void Pass(std::chrono::milliseconds time);

  /// Runs every task and publishes. With a seed, the tasks run in a random order, and time passes between
  /// them.
  void Finish(std::optional<unsigned> seed = std::nullopt);

  /// Returns the cooked bytes of each asset in the manifest, by name.
  Files Published() const;

  /// Closes the pipeline, and returns every file of GameData.
  Files CloseAndList();

  ToyBench bench;
  Listener heard;
  Names cooked;  ///< The product of each cook so far, in order.

  /// The files that were written, or were sources and were read, while the project's mutex was held.
  Names used_under_lock;

 private:
  class WatchedMount;

  std::shared_ptr<Mount> Watched(std::shared_ptr<Mount> mount);
  void NoteCooks();

  TempFolder state_folder_;
  std::shared_ptr<Mount> disk_ = MountMemory();
  std::chrono::steady_clock::time_point now_;
  FakePool tasks_;
  ThreadPool no_threads_{0};
  Project project_;
  std::unique_ptr<Store> store_;
  Mailbox mailbox_;
  PendingResults results_;
  WorkerPool workers_;
  JobServices services_;
  Scheduler scheduler_;
  Publisher publisher_;
  ProjectScanner scanner_;
};

}  // namespace galley::test
