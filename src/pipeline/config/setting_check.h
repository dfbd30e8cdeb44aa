// Checks the settings that people write against those that steps declare.
#pragma once

#include <optional>
#include <span>

#include "galley/job.h"

namespace galley {

/// Passes if any of `specs` accepts the value, and otherwise says what would do. `name` has no platform
/// before it. The project's `platforms` are needed for that message alone.
Status CheckSetting(std::string_view name, const SettingValue& value, std::span<const SettingSpec> specs,
                    std::span<const std::string> platforms);

/// Returns false if `step` takes the setting called `name` only for a source as a whole.
bool MayDifferBySubAsset(std::string_view name, const StepInfo& step);

/// Returns the value in the type that `step` declares for the setting called `name`. Returns nothing if the
/// step has no such setting, or does not accept the value.
std::optional<SettingValue> ValueForStep(std::string_view name, const SettingValue& value,
                                         const StepInfo& step);

/// Returns those of `settings` that `step` declares and accepts, so that no other reaches its job's key.
Settings SettingsForStep(const Settings& settings, const StepInfo& step);

}  // namespace galley
