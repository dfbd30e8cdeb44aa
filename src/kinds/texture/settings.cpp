#include "kinds/texture/settings.h"

#include <fmt/format.h>

#include "base/try.h"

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
  if (parsed.role.layout != TextureLayout::kArray) parsed.role.grid = {};
  parsed.flip_green &= usage == TextureUsage::kNormal;
  parsed.premultiply &= TransferOf(usage) == Transfer::kSrgb;
  parsed.wrap &= parsed.role.layout != TextureLayout::kCube;
  // A material's cutoff is a float, and the same number in a sidecar must give the same key.
  parsed.alpha_cutoff =
      usage == TextureUsage::kNormal ? 0 : static_cast<float>(std::min(parsed.alpha_cutoff, 1.0));
  return parsed;
}

Result<Settings> EffectiveSettings(Settings settings, Platform platform) {
  const TextureUsage usage = ReadSettings<ImageRole>(settings).usage;
  settings.values.emplace(
      "format", std::string(InfoOf(ReadSettings<UsageFormats>(settings).For(usage, platform)).name));
  std::erase_if(settings.values, [](const auto& setting) { return setting.first.ends_with("_format"); });
  GALLEY_ASSIGN(const TextureSettings parsed, ParseTextureSettings(settings));
  settings.Set("mips", parsed.mips);
  settings.Set("wrap", parsed.wrap);
  if (parsed.alpha_cutoff > 0) settings.Set("alpha_cutoff", parsed.alpha_cutoff);

  const auto keep_if = [&](std::string_view name, bool matters) {
    if (const auto found = settings.values.find(name); !matters && found != settings.values.end())
      settings.values.erase(found);
  };
  const bool has_blocks = InfoOf(parsed.format).block_side > 1;
  const bool is_shrunk = parsed.mips || parsed.max_size;
  const bool is_filtered = is_shrunk || (has_blocks && parsed.align == BlockAlignment::kResize);
  keep_if("layout", parsed.role.layout != TextureLayout::kFlat);
  keep_if("columns", parsed.role.layout == TextureLayout::kArray);
  keep_if("rows", parsed.role.layout == TextureLayout::kArray);
  keep_if("swizzle", parsed.swizzle != kNoSwizzle);
  keep_if("flip_green", parsed.flip_green);
  keep_if("premultiply", parsed.premultiply);
  keep_if("quality", has_blocks);
  keep_if("align", has_blocks && parsed.align != BlockAlignment::kNone);
  keep_if("wrap", is_filtered);
  keep_if("alpha_cutoff", is_filtered && parsed.alpha_cutoff > 0);
  keep_if("ignores_alpha", parsed.ignores_alpha && (has_blocks || is_shrunk));
  return settings;
}

}  // namespace galley
