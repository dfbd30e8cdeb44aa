// The settings that textures share with the other kinds that encode one: environments and lightmaps.
#pragma once

#include "galley/cooker.h"
#include "galley/setting_fields.h"
#include "galley/texture_view.h"
#include "steps/setting_text.h"

namespace galley {

struct QualitySetting : SettingFields {
  Quality quality = Choice<Quality>("quality", Unset{"the cook's `--quality`"}, kQualityNames,
                                    "How much time goes into a better result.")
                        .value_or(Quality::kNormal);

  /// Gives `plan` the quality of the cook, unless one was chosen for the asset.
  static void AddTo(CookPlan& plan, const PlanInput& input) {
    if (plan.settings.values.emplace("quality", std::string(ToString(input.quality))).second &&
        input.wants_origins)
      plan.origins.push_back({"quality", "the quality of the cook"});
  }
};

/// The formats that hold more than the range 0 to 1.
enum class HdrFormat : std::uint8_t { kBc6h, kRgba16f, kRgb9e5 };
inline constexpr std::array<std::string_view, 3> kHdrFormatNames = {"bc6h", "rgba16f", "rgb9e5"};

constexpr TextureFormat ToTextureFormat(HdrFormat format) {
  return std::array{TextureFormat::kBc6h, TextureFormat::kRgba16f, TextureFormat::kRgb9e5}.at(
      static_cast<std::size_t>(format));
}

inline std::string ToString(HdrFormat format) {
  return std::string(kHdrFormatNames.at(static_cast<std::size_t>(format)));
}

struct HdrFormatSetting : SettingFields {
  std::optional<HdrFormat> format =
      Choice<HdrFormat>("hdr_format", Unset{"`bc6h` on desktop, `rgba16f` on mobile"}, kHdrFormatNames,
                        "The format of textures whose usage is `hdr`, of environments and of lightmaps.");

  HdrFormat On(Platform platform) const {
    return format.value_or(platform == Platform::kMobile ? HdrFormat::kRgba16f : HdrFormat::kBc6h);
  }
};

/// Says where the format in `setting` came from, when nobody chose that setting itself.
inline SettingOrigin OriginOfFormat(std::string setting, std::string_view usage, const PlanInput& input) {
  std::string usage_setting = std::string(usage) + "_format";
  if (input.chosen.values.contains(usage_setting))
    return {.setting = std::move(setting), .copied_from = std::move(usage_setting)};
  return {std::move(setting),
          "the default for " + std::string(usage) + " on " + std::string(ToString(input.platform))};
}

}  // namespace galley
