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
enum class HdrFormat : std::uint8_t { kBc6h, kRgba16f, kRgb9e5, kAstcHdr4x4, kAstcHdr6x6 };
inline constexpr std::array<std::string_view, 5> kHdrFormatNames = {"bc6h", "rgba16f", "rgb9e5",
                                                                    "astc_hdr4x4", "astc_hdr6x6"};

constexpr TextureFormat ToTextureFormat(HdrFormat format) {
  using enum TextureFormat;
  return std::array{kBc6h, kRgba16f, kRgb9e5, kAstcHdr4x4, kAstcHdr6x6}.at(static_cast<std::size_t>(format));
}

inline std::string ToString(HdrFormat format) {
  return std::string(kHdrFormatNames.at(static_cast<std::size_t>(format)));
}

struct HdrFormatSetting : SettingFields {
  std::optional<HdrFormat> format =
      Choice<HdrFormat>("hdr_format", Unset{"`bc6h` on desktop, `rgb9e5` on mobile"}, kHdrFormatNames,
                        "The format of textures whose usage is `hdr`, of environments and of lightmaps.");

  /// Every phone samples and filters RGB9E5, and many have no HDR in ASTC.
  HdrFormat On(Platform platform) const {
    return format.value_or(platform == Platform::kMobile ? HdrFormat::kRgb9e5 : HdrFormat::kBc6h);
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
