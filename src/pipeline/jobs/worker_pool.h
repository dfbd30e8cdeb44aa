// Long-lived galley-worker processes, for parsers that galley does not control. None starts until it is
// needed.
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
  /// An empty `program` means the galley-worker beside this one.
  WorkerPool(DiskPath program, ThreadPool& pool) : program_(std::move(program)), pool_(pool) {}

  /// Runs `importer` in a worker, serving its calls from `context`. Any thread.
  /// A crash or a broken limit is the source's fault. A worker that is missing or killed is the machine's.
  Status Import(std::string_view importer, std::uint32_t version, const JobLimits& limits,
                ImportContext& context);

  /// Ends the workers that are not in use.
  void StopIdle();

 private:
  struct Worker {
    std::unique_ptr<ChildProcess> process;
    ByteSize memory_limit;
  };

  Result<Worker> Acquire(ByteSize memory_limit);

  DiskPath program_;
  ThreadPool& pool_;
  std::mutex mutex_;
  std::vector<Worker> idle_;
};

}  // namespace galley
