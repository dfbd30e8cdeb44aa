#include "kinds/texture/settings.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "base/try.h"
#include "formats/texture/texture_format.h"
#include "kinds/texture/usage.h"
#include "steps/setting_text.h"

namespace galley {
namespace {

constexpr std::array<std::string_view, 3> kLayoutChoices = {"flat", "cube", "array"};
constexpr std::string_view kSwizzleLetters = "rgba01";
constexpr std::array<std::string_view, 3> kQualityChoices = {"fast", "normal", "best"};
constexpr std::array<std::string_view, 4> kAlignChoices = {"none", "pad", "resize", "uncompressed"};
constexpr auto kFormatChoices = [] {
  std::array<std::string_view, kTextureFormats.size()> names;
  std::ranges::transform(kTextureFormats, names.begin(), &TextureFormatInfo::name);
  return names;
}();

SettingSpec ChoiceSpec(std::string name, std::span<const std::string_view> choices) {
  SettingSpec spec{std::move(name), SettingType::kText, {choices.begin(), choices.end()}};
  spec.choices.erase(std::unique(spec.choices.begin(), spec.choices.end()), spec.choices.end());
  return spec;
}

/// The place in `choices` of the setting's value, or `fallback` if it is not set.
template <typename Place>
Result<Place> ReadChoice(const Settings& settings, std::string_view name,
                         std::span<const std::string_view> choices, Place fallback) {
  const auto text = settings.Get<std::string>(name);
  if (!text) return fallback;
  const auto found = std::ranges::find(choices, *text);
  if (found != choices.end()) return static_cast<Place>(found - choices.begin());
  return Unsupported(fmt::format("a texture's {} cannot be \"{}\"", name, *text),
                     fmt::format("use one of: {}", fmt::join(choices, ", ")));
}

TextureFormat DefaultFormat(TextureUsage usage, Platform platform) {
  if (usage == TextureUsage::kUi) return TextureFormat::kRgba8;
  const bool is_mobile = platform == Platform::kMobile;
  if (usage == TextureUsage::kHdr) return is_mobile ? TextureFormat::kRgba16f : TextureFormat::kBc6h;
  if (usage == TextureUsage::kNormal) return is_mobile ? TextureFormat::kEtc2Rgb : TextureFormat::kBc5;
  return is_mobile ? TextureFormat::kAstc6x6 : TextureFormat::kBc7;
}

Result<Swizzle> ParseSwizzle(const std::string& text) {
  if (text.size() != 4 || text.find_first_not_of(kSwizzleLetters) != std::string::npos)
    return Unsupported(fmt::format("a texture's swizzle cannot be \"{}\"", text),
                       R"(write four of r, g, b, a, 0 and 1, such as "rrr1")");
  Swizzle swizzle{};
  for (std::size_t c = 0; c < 4; ++c) swizzle[c] = static_cast<ChannelSource>(kSwizzleLetters.find(text[c]));
  return swizzle;
}

std::uint32_t ReadCount(const Settings& settings, std::string_view name) {
  return static_cast<std::uint32_t>(
      std::clamp<std::int64_t>(settings.Get<std::int64_t>(name).value_or(0), 0, kMaxTextureSide));
}

}  // namespace

Transfer TransferOf(TextureUsage usage) {
  return usage == TextureUsage::kNormal || usage == TextureUsage::kData ? Transfer::kLinear : Transfer::kSrgb;
}

std::vector<SettingSpec> TextureSettingSpecs() {
  return {ChoiceSpec("format", kFormatChoices),
          ChoiceSpec("usage", kUsageNames),
          ChoiceSpec("quality", kQualityChoices),
          ChoiceSpec("align", kAlignChoices),
          ChoiceSpec("layout", kLayoutChoices),
          {.name = "swizzle"},
          {.name = "flip_green", .type = SettingType::kBool},
          {.name = "premultiply", .type = SettingType::kBool},
          {.name = "columns", .type = SettingType::kInteger, .min = 1, .max = kMaxTextureLayers},
          {.name = "rows", .type = SettingType::kInteger, .min = 1, .max = kMaxTextureLayers},
          {.name = "mips", .type = SettingType::kBool},
          {.name = "wrap", .type = SettingType::kBool},
          {.name = "max_size", .type = SettingType::kInteger, .min = 1, .max = kMaxTextureSide},
          {.name = "alpha_cutoff", .type = SettingType::kNumber, .min = 0, .max = 1}};
}

Result<TextureSettings> ParseTextureSettings(const Settings& settings, Platform platform) {
  TextureSettings parsed;
  GALLEY_ASSIGN(parsed.usage, ReadChoice(settings, "usage", kUsageNames, parsed.usage));
  GALLEY_ASSIGN(parsed.format,
                ReadChoice(settings, "format", kFormatChoices, DefaultFormat(parsed.usage, platform)));
  GALLEY_ASSIGN(parsed.quality, ReadChoice(settings, "quality", kQualityChoices, parsed.quality));
  GALLEY_ASSIGN(parsed.align, ReadChoice(settings, "align", kAlignChoices, parsed.align));
  parsed.mips = settings.Get<bool>("mips").value_or(parsed.usage != TextureUsage::kUi);
  const Extent grid = {ReadCount(settings, "columns"), ReadCount(settings, "rows")};
  GALLEY_ASSIGN(parsed.layout, ReadChoice(settings, "layout", kLayoutChoices,
                                          grid == Extent{} ? TextureLayout::kFlat : TextureLayout::kArray));
  if (parsed.layout == TextureLayout::kArray) parsed.grid = grid;
  GALLEY_ASSIGN(parsed.swizzle, ParseSwizzle(settings.Get<std::string>("swizzle").value_or("rgba")));
  // A glob may give these to a whole folder, so each applies only where it makes sense.
  parsed.flip_green =
      parsed.usage == TextureUsage::kNormal && settings.Get<bool>("flip_green").value_or(false);
  parsed.premultiply =
      TransferOf(parsed.usage) == Transfer::kSrgb && settings.Get<bool>("premultiply").value_or(false);
  parsed.wrap = parsed.layout != TextureLayout::kCube &&
                settings.Get<bool>("wrap").value_or(parsed.usage != TextureUsage::kUi);
  parsed.ignores_alpha = settings.Get<bool>("ignores_alpha").value_or(false);
  parsed.max_size = ReadCount(settings, "max_size");
  const auto whole_cutoff = static_cast<double>(settings.Get<std::int64_t>("alpha_cutoff").value_or(0));
  const double cutoff = settings.Get<double>("alpha_cutoff").value_or(whole_cutoff);
  // A material's cutoff is a float, and the same number in a sidecar must give the same key.
  if (cutoff > 0 && parsed.usage != TextureUsage::kNormal)
    parsed.alpha_cutoff = static_cast<float>(std::min(cutoff, 1.0));
  return parsed;
}

Settings EffectiveSettings(const TextureSettings& settings) {
  Settings effective;
  effective.Set("usage", std::string(ToString(settings.usage)));
  effective.Set("format", std::string(InfoOf(settings.format).name));
  effective.Set("mips", settings.mips);
  if (settings.max_size != 0) effective.Set("max_size", std::int64_t{settings.max_size});
  if (settings.layout != TextureLayout::kFlat)
    effective.Set("layout", std::string(kLayoutChoices.at(static_cast<std::size_t>(settings.layout))));
  if (settings.grid.width != 0) effective.Set("columns", std::int64_t{settings.grid.width});
  if (settings.grid.height != 0) effective.Set("rows", std::int64_t{settings.grid.height});
  if (settings.flip_green) effective.Set("flip_green", true);
  if (settings.premultiply) effective.Set("premultiply", true);
  if (settings.swizzle != kNoSwizzle) {
    std::string letters;
    for (const ChannelSource source : settings.swizzle)
      letters += kSwizzleLetters[static_cast<std::size_t>(source)];
    effective.Set("swizzle", letters);
  }

  const bool blocks = InfoOf(settings.format).block_side > 1;
  if (blocks) {
    effective.Set("quality", std::string(ToString(settings.quality)));
    effective.Set("align", std::string(kAlignChoices.at(static_cast<std::size_t>(settings.align))));
  }
  if (settings.mips || settings.max_size != 0 || (blocks && settings.align == BlockAlignment::kResize)) {
    effective.Set("wrap", settings.wrap);
    if (settings.alpha_cutoff > 0) effective.Set("alpha_cutoff", settings.alpha_cutoff);
  }
  if (settings.ignores_alpha && (blocks || settings.mips || settings.max_size != 0))
    effective.Set("ignores_alpha", true);
  return effective;
}

}  // namespace galley
