#include "pipeline/watch/settings_probe.h"

#include "pipeline/config/settings_file.h"
#include "pipeline/jobs/tools.h"

namespace galley {

bool SettingsProbe::IsConfigQuiet() const {
  constexpr std::chrono::milliseconds kQuietTime(100);
  const Result<FileInfo> info = project_.sources->Stat(VirtualPath().Child(kConfigFile), Links::kFollow);
  // A time in the future comes from another machine's clock, and tells nothing.
  return !info || info->changed > Now() || Now() - info->changed > kQuietTime;
}

bool SettingsProbe::HasConfigChanged() {
  const Hash state = ReadConfigState();
  return std::exchange(config_, state) != state;
}

bool SettingsProbe::HaveToolsChanged() {
  if (!tools_) tools_ = ReadToolsState();
  project_.script_inputs.Refresh();
  const Hash state = ReadToolsState();
  return std::exchange(tools_, state) != state;
}

/// The content counts as well as the stamp, since two saves within one tick of the clock have the same stamp.
Hash SettingsProbe::ReadConfigState() const {
  const Result<FileContent> file = ReadSettingsFile(*project_.sources, VirtualPath().Child(kConfigFile));
  return file ? HashOfPacked(StampOf(file->info), Hash::Of(file->bytes))
              : HashOfPacked(file.GetError().message);
}

Hash SettingsProbe::ReadToolsState() const {
  std::unique_lock lock(project_.mutex);
  const std::shared_ptr<const ProjectConfig> config = project_.config;
  lock.unlock();
  Hash state = HashOfPacked(project_.script_inputs.Revision());
  if (!config) return state;
  for (const CommandConfig& command : config->commands) {
    if (const std::optional<Tool> tool = command.importer->step->GetTool({}))
      state = HashOfPacked(state, ToolStamp(*tool));
  }
  return state;
}

}  // namespace galley
