#include "kinds/texture/settings.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "base/try.h"
#include "formats/texture_format.h"
#include "kinds/texture/usage.h"
#include "steps/setting_text.h"

namespace galley {
namespace {

constexpr std::array<std::string_view, 4> kUsageChoices = {"color", "normal", "data", "ui"};
constexpr std::array<std::string_view, 3> kQualityChoices = {"fast", "normal", "best"};
constexpr std::array<std::string_view, 4> kAlignChoices = {"none", "pad", "resize", "uncompressed"};
constexpr auto kFormatChoices = [] {
  std::array<std::string_view, kTextureFormats.size()> names;
  std::ranges::transform(kTextureFormats, names.begin(), &TextureFormatInfo::name);
  return names;
}();

SettingSpec ChoiceSpec(std::string name, std::span<const std::string_view> choices) {
  return {std::move(name), SettingType::kText, {choices.begin(), choices.end()}};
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
  if (usage == TextureUsage::kUi || platform == Platform::kMobile) return TextureFormat::kRgba8;
  return usage == TextureUsage::kNormal ? TextureFormat::kBc5 : TextureFormat::kBc7;
}

}  // namespace

std::vector<SettingSpec> TextureSettingSpecs() {
  return {ChoiceSpec("format", kFormatChoices),
          ChoiceSpec("usage", kUsageChoices),
          ChoiceSpec("quality", kQualityChoices),
          ChoiceSpec("align", kAlignChoices),
          {.name = "mips", .type = SettingType::kBool},
          {.name = "wrap", .type = SettingType::kBool},
          {.name = "max_size", .type = SettingType::kInteger, .min = 1, .max = kMaxTextureSide},
          {.name = "alpha_cutoff", .type = SettingType::kNumber, .min = 0, .max = 1}};
}

Result<TextureSettings> ParseTextureSettings(const Settings& settings, Platform platform) {
  TextureSettings parsed;
  GALLEY_ASSIGN(const std::size_t usage, ReadChoice(settings, "usage", kUsageChoices, std::size_t{0}));
  parsed.usage = ParseUsage(kUsageChoices.at(usage)).value_or(TextureUsage::kColor);
  GALLEY_ASSIGN(parsed.format,
                ReadChoice(settings, "format", kFormatChoices, DefaultFormat(parsed.usage, platform)));
  GALLEY_ASSIGN(parsed.quality, ReadChoice(settings, "quality", kQualityChoices, parsed.quality));
  GALLEY_ASSIGN(parsed.align, ReadChoice(settings, "align", kAlignChoices, parsed.align));
  parsed.mips = settings.Get<bool>("mips").value_or(parsed.usage != TextureUsage::kUi);
  parsed.wrap = settings.Get<bool>("wrap").value_or(parsed.usage != TextureUsage::kUi);
  parsed.ignores_alpha = settings.Get<bool>("ignores_alpha").value_or(false);
  parsed.max_size = static_cast<std::uint32_t>(
      std::clamp<std::int64_t>(settings.Get<std::int64_t>("max_size").value_or(0), 0, kMaxTextureSide));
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
  const bool blocks = InfoOf(settings.format).block_side > 1;
  if (blocks) {
    effective.Set("quality", std::string(ToString(settings.quality)));
    effective.Set("align", std::string(kAlignChoices.at(static_cast<std::size_t>(settings.align))));
  }
  if (settings.mips || settings.max_size != 0 || (blocks && settings.align == BlockAlignment::kResize)) {
    effective.Set("wrap", settings.wrap);
    if (settings.alpha_cutoff > 0) effective.Set("alpha_cutoff", settings.alpha_cutoff);
    if (settings.ignores_alpha) effective.Set("ignores_alpha", true);
  }
  return effective;
}

}  // namespace galley
