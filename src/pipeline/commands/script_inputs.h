// The files that are inputs of a command because they lie beside its script, such as the modules that it
// imports.
//
// Each command has one digest of their names and contents, which joins the key of each of its jobs. The files
// may be ignored or outside the project, so the project's scan does not find them. They are looked at when a
// digest is first needed after a scan, before and after each run, and at intervals by `watch`.
#pragma once

#include <atomic>
#include <functional>
#include <map>
#include <memory>
#include <mutex>

#include "base/hash.h"
#include "pipeline/config/command_config.h"
#include "platform/disk_path.h"

namespace galley {

struct ProjectConfig;
class ScriptDigester;
class ScriptFileTable;
class StepTable;

/// Every method is safe on any thread, and takes none of the project's locks.
class ScriptInputs {
 public:
  /// What was learned is read from `saved`, and written there too if `may_save`. `may_run_elsewhere` says
  /// whether another process may be running the same commands now.
  ScriptInputs(DiskPath root, DiskPath saved, bool may_save, std::function<bool()> may_run_elsewhere);
  ScriptInputs(const ScriptInputs&) = delete;
  ScriptInputs& operator=(const ScriptInputs&) = delete;
  ~ScriptInputs();

  /// Takes the commands of `config`, and its rules for which files are sources. `steps` must outlive this.
  void Configure(const ProjectConfig& config, const StepTable& steps);

  /// Makes the next `DigestOf` look at the disk again.
  void Doubt();

  /// Looks at the disk now.
  void Refresh();

  /// Zero for a command with no script.
  Hash DigestOf(const CommandConfig& command);

  /// Rises whenever a look finds that a digest has changed, even back to what it once was.
  std::uint64_t Revision() const { return revision_; }

  /// Calls `run`, which runs a command on `source`, and notes which files that run has written.
  void Observe(const VirtualPath& source, const std::function<void()>& run);

 private:
  using Digests = std::map<std::vector<std::string>, Hash>;  ///< By each command's `run`.

  void RefreshWhileLocked();
  ScriptFileTable& Table();

  /// Held while looking at the disk. The digests have a mutex of their own, so that reading one does not
  /// wait.
  std::mutex look_mutex_;
  DiskPath root_;
  DiskPath saved_;
  bool may_save_;
  std::function<bool()> may_run_elsewhere_;
  std::unique_ptr<ScriptFileTable> table_;    ///< Null until the first look.
  std::unique_ptr<ScriptDigester> digester_;  ///< Null if there are no commands.
  std::atomic<bool> is_in_doubt_ = true;
  std::atomic<std::uint64_t> revision_ = 0;

  std::mutex digests_mutex_;
  Digests digests_;
};

}  // namespace galley
