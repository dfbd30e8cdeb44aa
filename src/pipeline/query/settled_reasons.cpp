#include "pipeline/query/settled_reasons.h"

#include <fmt/core.h>

#include "steps/setting_text.h"

namespace galley {

std::string JoinReasons(std::string_view plan_reason, const Settings& planned,
                        const SettledSetting& settled) {
  if (plan_reason.empty()) return settled.reason;
  const auto expected = planned.values.find(settled.name);
  const bool agrees = expected != planned.values.end() && expected->second == settled.value;
  return fmt::format("{}, {} {}", plan_reason, agrees ? "and" : "but", settled.reason);
}

std::string SettledReason(const AssetRecord& asset) {
  const std::string_view reason = asset.reason;
  const std::size_t colon = reason.find(": ");
  for (const SettledSetting& settled : asset.cooked.settled) {
    if (colon == std::string_view::npos || !reason.starts_with(settled.name + " is ")) continue;
    const std::string* text = std::get_if<std::string>(&settled.value);
    return fmt::format("{} is {}: {}", settled.name, text != nullptr ? *text : ToString(settled.value),
                       JoinReasons(reason.substr(colon + 2), asset.job.settings, settled));
  }
  return asset.reason;
}

}  // namespace galley
