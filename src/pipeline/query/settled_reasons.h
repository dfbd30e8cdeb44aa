// Puts together why a plan expected one value of a setting, and why the cook settled on that or on another.
#pragma once

#include <string>
#include <string_view>

#include "pipeline/registry/records.h"

namespace galley {

/// Returns a phrase such as "its name ends in N, but its pixels are not unit vectors". `planned` are the
/// settings that the plan gave the job, and `plan_reason` may be empty.
std::string JoinReasons(std::string_view plan_reason, const Settings& planned, const SettledSetting& settled);

/// Returns the asset's `reason`. If that has the form "SETTING is VALUE: why", and the cook settled that
/// setting, the result has the cook's value and both reasons.
std::string SettledReason(const AssetRecord& asset);

}  // namespace galley
