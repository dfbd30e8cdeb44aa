// Keeps the long-lived worker processes that run WorkerTasks. None is started until a job needs it. A
// built-in task runs in galley-worker, and a task of a studio's module runs in another copy of this program.
#pragma once

#include <memory>
#include <mutex>
#include <vector>

#include "base/thread_pool.h"
#include "pipeline/config/project_config.h"
#include "platform/process.h"

namespace galley {

class WorkerPool {
 public:
  /// `program` is the path of galley-worker. If it is empty, the one installed with this program is used.
  WorkerPool(DiskPath program, ThreadPool& pool) : galley_worker_(std::move(program)), pool_(pool) {}

  /// Does what `JobContext::RunInWorker` says, on any thread. If the worker crashes or passes a limit, the
  /// error blames the source. If the worker is missing or is killed, the error blames the machine.
  Result<Bytes> Run(const WorkerTask& task, ByteSpan input, const JobLimits& limits, JobContext& job,
                    ImportContext* import);

  /// Ends the workers that are not in use.
  void StopIdle();

 private:
  enum class Program : std::uint8_t { kGalleyWorker, kThisProgram };

  struct Worker {
    std::unique_ptr<ChildProcess> process;
    Program program;
    ByteSize memory_limit;
  };

  Result<Worker> Acquire(Program program, ByteSize memory_limit);
  Result<DiskPath> PathOf(Program program) const;

  const DiskPath galley_worker_;
  ThreadPool& pool_;
  std::mutex mutex_;
  std::vector<Worker> idle_;
};

}  // namespace galley
