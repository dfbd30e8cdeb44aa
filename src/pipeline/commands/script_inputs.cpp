#include "pipeline/commands/script_inputs.h"

#include "pipeline/commands/script_digest.h"
#include "pipeline/config/step_table.h"

namespace galley {

ScriptInputs::ScriptInputs(DiskPath root, DiskPath saved, bool may_save,
                           std::function<bool()> may_run_elsewhere)
    : root_(std::move(root)),
      saved_(std::move(saved)),
      may_save_(may_save),
      may_run_elsewhere_(std::move(may_run_elsewhere)) {}

ScriptInputs::~ScriptInputs() = default;

void ScriptInputs::Configure(const ProjectConfig& config, const StepTable& steps) {
  const std::lock_guard lock(look_mutex_);
  is_in_doubt_ = true;
  if (config.commands.empty()) return digester_.reset();
  auto is_source = [config, &steps](const VirtualPath& path) {
    return steps.ImporterFor(path, config) != nullptr && !config.Ignores(path);
  };
  digester_ = std::make_unique<ScriptDigester>(root_, std::move(is_source), config.commands);
}

void ScriptInputs::Doubt() {
  // A look that is under way may have passed a file already, and must not clear this doubt.
  const std::lock_guard lock(look_mutex_);
  is_in_doubt_ = true;
}

void ScriptInputs::Refresh() {
  const std::lock_guard lock(look_mutex_);
  RefreshWhileLocked();
}

Hash ScriptInputs::DigestOf(const CommandConfig& command) {
  if (is_in_doubt_) Refresh();
  const std::lock_guard lock(digests_mutex_);
  const auto found = digests_.find(command.run);
  return found != digests_.end() ? found->second : Hash();
}

void ScriptInputs::Observe(const VirtualPath& source, const std::function<void()>& run) {
  std::unique_lock lock(look_mutex_);
  RefreshWhileLocked();
  const ScriptFileTable::Pass begun = Table().BeginRun();
  lock.unlock();
  run();
  lock.lock();
  RefreshWhileLocked();
  if (Table().EndRun(source, begun)) RefreshWhileLocked();
}

void ScriptInputs::RefreshWhileLocked() {
  Digests digests;
  if (digester_) {
    digests = digester_->Digests(Table());
    // If this cannot be saved, the next cook hashes the files again and repeats a few runs.
    if (const std::optional<Bytes> bytes = may_save_ ? Table().Save() : std::nullopt)
      (void)WriteFile(saved_, *bytes, WriteMode::kReplace);
  }
  const std::lock_guard lock(digests_mutex_);
  for (const auto& [run, digest] : digests) {
    if (const auto old = digests_.find(run); old != digests_.end() && old->second != digest) ++revision_;
  }
  digests_ = std::move(digests);
  is_in_doubt_ = false;
}

ScriptFileTable& ScriptInputs::Table() {
  if (table_) return *table_;
  table_ = std::make_unique<ScriptFileTable>(may_run_elsewhere_);
  if (const Result<FileContent> file = ReadFile(saved_)) table_->Load(file->bytes);
  return *table_;
}

}  // namespace galley
