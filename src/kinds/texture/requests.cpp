#include "kinds/texture/requests.h"

#include <algorithm>

namespace galley {

void AddRequests(const PlanInput& input, TextureUsage usage, CookPlan& plan) {
  if (plan.serves.empty()) return;
  const auto asking = [&](std::string_view flag) {
    return std::ranges::count_if(plan.serves,
                                 [&](std::size_t i) { return input.requests[i].Get<bool>(flag) == true; });
  };
  const auto any = [&](std::string_view flag) { return asking(flag) > 0; };
  const auto all = [&](std::string_view flag) { return asking(flag) == std::ssize(plan.serves); };
  const auto add = [&](const char* setting, SettingValue value) {
    if (plan.settings.values.emplace(setting, std::move(value)).second && input.wants_origins)
      plan.origins.push_back({setting, "the assets that use it"});
  };

  if (any("wrap_u") == any("wrap_v")) {
    add("wrap", any("wrap_u"));
  } else if (!plan.settings.values.contains("wrap")) {
    add("wrap_u", any("wrap_u"));
    add("wrap_v", any("wrap_v"));
  }
  if (usage == TextureUsage::kColor && all("ignores_alpha") &&
      !plan.settings.values.contains("alpha_cutoff")) {
    add("ignores_alpha", true);
  } else if (any("alpha_is_data")) {
    add("alpha_is_data", true);
  } else if (any("ignores_alpha")) {
    // One of the materials shows the colour of texels that another hides.
    add("bleed", false);
  }
  if (any("exact")) add("exact", true);
  if (all("is_shading")) add("is_shading", true);
  if (any("ignores_profile")) add("color_profile", false);

  std::optional<double> cutoff;
  for (const std::size_t i : plan.serves) {
    if (const auto asked = input.requests[i].Get<double>("alpha_cutoff"))
      cutoff = std::min(*asked, cutoff.value_or(*asked));
  }
  if (cutoff) add("alpha_cutoff", *cutoff);
}

}  // namespace galley
