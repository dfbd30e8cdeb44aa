// A scheduler that places `galley work BATCH` on some machine, and tries again if that fails.
#pragma once

#include <map>
#include <memory>
#include <vector>

#include "base/hash.h"
#include "galley/result.h"

namespace galley::remote {

struct TaskId {
  std::string text;

  friend auto operator<=>(const TaskId&, const TaskId&) = default;
};

struct TaskStatus {
  enum class State : std::uint8_t { kQueued, kRunning, kSucceeded, kFailed };

  State state = State::kQueued;
  std::uint32_t failed_tries = 0;
  bool has_leftovers = false;  ///< Such as a try on a machine that has gone silent.
};

/// For one thread. Each call waits, for a few seconds at most.
class Cluster {
 public:
  virtual ~Cluster() = default;

  /// For messages, such as "Nomad at http://host:4646".
  virtual std::string Name() const = 0;

  /// Fails if tasks could not be dispatched, followed and stopped, and says what is missing. Otherwise
  /// returns a sentence for each lesser thing that will not work. It changes nothing in the cluster.
  virtual Result<std::vector<std::string>> CheckAccess() = 0;

  virtual Result<std::size_t> CountWorkers() = 0;

  virtual Result<TaskId> Dispatch(const Hash& batch) = 0;

  /// Of those that this has dispatched.
  virtual Result<std::map<TaskId, TaskStatus>> Poll() = 0;

  /// Where its last try failed, and what it said. Empty if that cannot be had.
  virtual std::string Explain(const TaskId& task) = 0;

  virtual Status Stop(const TaskId& task) = 0;
};

/// By the usual NOMAD_ variables. `job` is the parameterised job's id. It makes no contact.
Result<std::unique_ptr<Cluster>> OpenNomad(const std::string& job);

/// Differs from every other run's, on any machine.
Hash NewRunId();

}  // namespace galley::remote
