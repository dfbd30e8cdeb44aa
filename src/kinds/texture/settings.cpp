#include "kinds/texture/settings.h"

#include <fmt/format.h>

#include "base/try.h"
#include "kinds/texture/block_format.h"

namespace galley {
namespace {

Result<Swizzle> ParseSwizzle(const std::string& text) {
  constexpr std::string_view kLetters = "rgba01";
  if (text.size() != 4 || text.find_first_not_of(kLetters) != std::string::npos)
    return Unsupported(fmt::format("a texture's swizzle cannot be \"{}\"", text),
                       R"(write four of r, g, b, a, 0 and 1, such as "rrr1")");
  Swizzle swizzle{};
  for (std::size_t c = 0; c < 4; ++c) swizzle[c] = static_cast<ChannelSource>(kLetters.find(text[c]));
  return swizzle;
}

bool HasGrid(TextureLayout layout) {
  return layout == TextureLayout::kArray || layout == TextureLayout::kVolume;
}

/// Replaces the formats of all usages with the one that applies, and records where that came from.
void ResolveFormat(Settings& settings, Platform platform) {
  const TextureUsage usage = ReadSettings<ImageRole>(settings).usage;
  if (!settings.values.contains("format")) {
    const std::string usage_setting = std::string(ToString(usage)) + "_format";
    settings.Set("format_from", settings.values.contains(usage_setting) ? usage_setting : "default");
    settings.Set("format",
                 std::string(InfoOf(ReadSettings<UsageFormats>(settings).For(usage, platform)).name));
  }
  std::erase_if(settings.values, [](const auto& setting) { return setting.first.ends_with("_format"); });
}

}  // namespace

TextureFormat UsageFormats::For(TextureUsage usage, Platform platform) const {
  const bool is_mobile = platform == Platform::kMobile;
  if (usage == TextureUsage::kUi) return ui;
  if (usage == TextureUsage::kHdr) return ToTextureFormat(hdr.On(platform));
  if (usage == TextureUsage::kNormal)
    return normal.value_or(is_mobile ? TextureFormat::kEtc2Rgb : TextureFormat::kBc5);
  return (usage == TextureUsage::kData ? data : color)
      .value_or(is_mobile ? TextureFormat::kAstc6x6 : TextureFormat::kBc7);
}

Transfer TransferOf(TextureUsage usage) {
  return usage == TextureUsage::kNormal || usage == TextureUsage::kData ? Transfer::kLinear : Transfer::kSrgb;
}

Result<TextureSettings> ParseTextureSettings(const Settings& settings) {
  auto parsed = ReadSettings<TextureSettings>(settings);
  const TextureUsage usage = parsed.role.usage;
  GALLEY_ASSIGN(parsed.swizzle, ParseSwizzle(parsed.swizzle_letters));
  parsed.ignores_alpha = settings.Get<bool>("ignores_alpha").value_or(false);
  parsed.inverts = settings.Get<bool>("inverts").value_or(false);
  parsed.alpha_is_data = settings.Get<bool>("alpha_is_data").value_or(false);
  parsed.keeps_pixels = settings.Get<bool>(kKeepsPixelsSetting).value_or(false);
  parsed.is_shading = settings.Get<bool>("is_shading").value_or(false);
  if (const auto origin = settings.Get<std::string>("format_from")) {
    parsed.format_from = *origin == "default" ? FormatOrigin::kDefault : FormatOrigin::kUsageSetting;
  } else if (!settings.values.contains("format")) {
    parsed.format_from = FormatOrigin::kDefault;
  }
  if (!HasGrid(parsed.role.layout)) parsed.role.grid = {};
  parsed.flip_green &= usage == TextureUsage::kNormal;
  parsed.premultiply &= parsed.IsColor();
  parsed.single_channel &= usage == TextureUsage::kData;
  parsed.mips &= parsed.role.layout != TextureLayout::kVolume;
  if (parsed.role.layout == TextureLayout::kCube) parsed.wrap = {};
  if (parsed.lut) {
    parsed.exact = parsed.exact.value_or(true);
    parsed.max_size.reset();
    parsed.align = BlockAlignment::kNone;
    parsed.mips = false;
  }
  // A material's cutoff is a float, and the same number in a sidecar must give the same key.
  parsed.alpha_cutoff =
      usage == TextureUsage::kNormal ? 0 : static_cast<float>(std::min(parsed.alpha_cutoff, 1.0));
  return parsed;
}

Result<Settings> EffectiveSettings(Settings settings, Platform platform) {
  ResolveFormat(settings, platform);
  GALLEY_ASSIGN(const TextureSettings parsed, ParseTextureSettings(settings));
  settings.Set("mips", parsed.mips);
  settings.Set("wrap", parsed.wrap.u);
  settings.Set("wrap_u", parsed.wrap.u);
  settings.Set("wrap_v", parsed.wrap.v);
  if (parsed.alpha_cutoff > 0) settings.Set("alpha_cutoff", parsed.alpha_cutoff);

  const auto keep_if = [&](std::string_view name, bool matters) {
    if (const auto found = settings.values.find(name); !matters && found != settings.values.end())
      settings.values.erase(found);
  };
  const bool has_blocks = InfoOf(parsed.format).block_side > 1;
  // The cook compresses a large `ui` picture, although the default format has no blocks.
  const bool may_have_blocks = has_blocks || parsed.format_from == FormatOrigin::kDefault;
  const bool is_shrunk = parsed.mips || parsed.max_size;
  const bool is_filtered = is_shrunk || (may_have_blocks && parsed.align == BlockAlignment::kResize);
  keep_if("layout", parsed.role.layout != TextureLayout::kFlat);
  keep_if("columns", HasGrid(parsed.role.layout));
  keep_if("rows", HasGrid(parsed.role.layout));
  keep_if("swizzle", parsed.swizzle != kNoSwizzle);
  keep_if("flip_green", parsed.flip_green);
  keep_if("is_shading", parsed.role.usage == TextureUsage::kData);
  keep_if("premultiply", parsed.premultiply);
  keep_if("single_channel", parsed.single_channel && parsed.format_from != FormatOrigin::kChosen);
  keep_if("quality", has_blocks);
  const bool may_get_rdo =
      parsed.format_from == FormatOrigin::kDefault && parsed.role.usage != TextureUsage::kHdr;
  const bool is_exact = parsed.exact == true && parsed.format_from != FormatOrigin::kChosen;
  keep_if("rdo", parsed.rdo > 0 && !is_exact && (HasRdo(parsed.format) || may_get_rdo));
  keep_if("max_size", parsed.max_size.has_value());
  keep_if("align", may_have_blocks && parsed.align != BlockAlignment::kNone);
  keep_if("wrap", is_filtered && parsed.wrap.u == parsed.wrap.v);
  keep_if("wrap_u", is_filtered && parsed.wrap.u != parsed.wrap.v);
  keep_if("wrap_v", is_filtered && parsed.wrap.u != parsed.wrap.v);
  keep_if("alpha_cutoff", is_filtered && parsed.alpha_cutoff > 0);
  keep_if("alpha_is_data", parsed.IsColor());
  keep_if("alpha", parsed.alpha != AlphaReading::kAuto);
  keep_if("bleed", !parsed.bleed && parsed.AlphaIsOpacity());
  keep_if("color_profile", !parsed.color_profile && parsed.IsColor());
  return settings;
}

}  // namespace galley
