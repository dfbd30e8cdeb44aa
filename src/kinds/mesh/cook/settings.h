#pragma once

#include <vector>

#include "galley/settings.h"

namespace galley::mesh {

/// Each error is the most that quantising may move a value. Zero keeps floats as they are.
struct MeshSettings {
  double position_error = 0.0001;  ///< In metres, along each axis.
  double uv_error = 1.0 / 32768;   ///< An eighth of a texel at 4096.
  double normal_error = 0.5;       ///< In degrees, for tangents too.
  bool tangents = true;

  static std::vector<SettingSpec> Specs() {
    return {{.name = "position_error", .type = SettingType::kNumber, .min = 0, .max = 1},
            {.name = "uv_error", .type = SettingType::kNumber, .min = 0, .max = 1},
            {.name = "normal_error", .type = SettingType::kNumber, .min = 0, .max = 90},
            {.name = "tangents", .type = SettingType::kBool}};
  }

  static MeshSettings From(const Settings& chosen) {
    const auto number = [&](std::string_view name, double fallback) {
      if (const auto whole = chosen.Get<std::int64_t>(name)) return static_cast<double>(*whole);
      return chosen.Get<double>(name).value_or(fallback);
    };
    const MeshSettings defaults;
    return {number("position_error", defaults.position_error), number("uv_error", defaults.uv_error),
            number("normal_error", defaults.normal_error),
            chosen.Get<bool>("tangents").value_or(defaults.tangents)};
  }
};

}  // namespace galley::mesh
