// What a running job may use. None of it needs the project's mutex.
#pragma once

#include <atomic>
#include <chrono>
#include <functional>

#include "base/thread_pool.h"
#include "pipeline/config/step_table.h"
#include "pipeline/files/file_table.h"
#include "pipeline/jobs/worker_pool.h"
#include "pipeline/publish/cooked_files.h"
#include "pipeline/store/store.h"
#include "pipeline/trace.h"

namespace galley {

/// Where progress and log lines go. Safe on any thread.
class JobFeed {
 public:
  virtual ~JobFeed() = default;
  virtual void Progress(const VirtualPath& source, float fraction) = 0;
  virtual void Log(const VirtualPath& source, std::string_view line) = 0;
  virtual void Problem(Diagnostic problem) = 0;
};

class RemoteJobs;

struct JobServices {
  FileTable& files;
  CookedFiles& cooked_files;
  Store& store;
  WorkerPool& workers;
  ThreadPool& pool;
  JobFeed& feed;
  RemoteJobs* remote = nullptr;
  Trace* trace = nullptr;
};

/// From least effort to most.
enum class ResultOrigin : std::uint8_t { kRecord, kStore, kJob };

enum class Reuse : std::uint8_t { kAllowed, kForbidden };

/// What a job has to do with other machines.
enum class Sharing : std::uint8_t {
  kNone,
  kSeekFirst,  ///< If the local store lacks its result, it ends and says so, rather than run.
  kSought,     ///< If it runs, its result is shared.
};

class JobTimer {
 public:
  std::chrono::microseconds Elapsed() const {
    return std::chrono::duration_cast<std::chrono::microseconds>(Clock::now() - start_);
  }

  /// A commit costs about as much as a tiny job, so those wait for the next publication instead.
  bool IsWorthACommit() const { return Elapsed() > std::chrono::milliseconds(2); }

 private:
  using Clock = std::chrono::steady_clock;
  Clock::time_point start_ = Clock::now();
};

}  // namespace galley
