// Holds the settings that people write against those that steps declare.
#pragma once

#include <span>

#include "galley/job.h"
#include "pipeline/config/setting_entry.h"

namespace galley {

/// Passes if any of `specs` accepts it. Otherwise says what would do.
Status CheckSetting(const SettingEntry& entry, std::span<const SettingSpec> specs);

/// Those of `settings` that `step` declares and accepts, so that no other reaches its job's key.
Settings SettingsForStep(const Settings& settings, const StepInfo& step);

}  // namespace galley
