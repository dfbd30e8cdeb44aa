#include "kinds/texture/format_choice.h"

#include <fmt/core.h>

namespace galley {
namespace {

/// Lossy compression and rounding move a value by up to this much, so smaller differences hold no
/// information.
constexpr float kValueNoise = 2.5F / 255;

bool IsGray(const PictureFacts& facts, float tolerance) {
  return facts.survey.color_spread <= tolerance && facts.survey.IsOpaque();
}

bool IsOutOfRange(const ChannelSurvey& survey) {
  return std::min(survey.LeastColor(), survey.least[3]) < -kValueNoise ||
         std::max(survey.MostColor(), survey.most[3]) > 1 + kValueNoise;
}

/// Programs that save a normal map with an alpha that they do not use leave that at zero.
bool HasAlpha(const TextureSettings& settings, const ChannelSurvey& survey) {
  if (settings.ignores_alpha || survey.least[3] >= 1) return false;
  return settings.role.usage != TextureUsage::kNormal || !survey.IsAlways(3, 0);
}

/// True for numbers that 8 bits would destroy. Colours, normals and factors of shading end as 8-bit light
/// anyway.
bool NeedsPrecision(const TextureSettings& settings, const ChannelSurvey& survey) {
  return settings.role.usage == TextureUsage::kData && !survey.fits_8_bits && !settings.is_shading;
}

/// Says why a texture must be exact, or returns nothing.
std::string_view WhyExact(const TextureSettings& settings, const PictureFacts& facts) {
  if (settings.exact)
    return !*settings.exact ? "" : settings.lut ? "it is a look-up table" : "it is to be exact";
  // Whoever chooses a wide format for all data has chosen how much precision that gets.
  if (InfoOf(settings.format).IsWide()) return {};
  if (NeedsPrecision(settings, facts.survey)) return "its data has more than 8 bits";
  const bool is_data = settings.role.usage == TextureUsage::kData;
  return is_data && IsOutOfRange(facts.survey) ? "its data is not within 0 to 1" : "";
}

FormatChoice AdjustDefault(const TextureSettings& settings, const PictureFacts& facts,
                           const CookContext& context) {
  using enum TextureFormat;
  const bool has_alpha = HasAlpha(settings, facts.survey);
  const bool may_be_exact = !settings.exact.has_value();
  if (settings.format == kBc6h && has_alpha) return {kRgba16f, "bc6h would drop its alpha"};
  if (settings.format == kRgb9e5 && has_alpha) return {kRgba16f, "rgb9e5 would drop its alpha"};
  if (settings.IsColor() && !InfoOf(settings.format).is_float && facts.survey.MostColor() > 1 + kValueNoise)
    return {has_alpha || settings.format == kRgba8 ? kRgba16f
            : settings.format == kBc7              ? kBc6h
                                                   : kRgb9e5,
            "it has light above 1"};
  if (settings.role.usage == TextureUsage::kNormal && has_alpha)
    return {settings.format == kBc5 ? kBc7 : kAstc4x4, "the default for normal maps would drop its alpha",
            may_be_exact};
  if (settings.role.usage == TextureUsage::kUi &&
      (facts.size.Area() > kLargePicture || settings.exact == false))
    return {context.GetPlatform() == Platform::kMobile ? kAstc4x4 : kBc7,
            may_be_exact ? "it is too large to ship as raw pixels" : "it need not be exact", may_be_exact};
  return {settings.format, {}, may_be_exact};
}

/// Returns a format of one channel that is smaller than `format`, or else `format`.
TextureFormat SingleChannelOf(TextureFormat format) {
  using enum TextureFormat;
  if (format == kBc7 || format == kBc3 || format == kBc5 || format == kBc1) return kBc4;
  if (format == kAstc4x4 || format == kAstc5x5 || format == kEtc2Rgb) return kEacR11;
  if (format == kRgba8 || format == kRg8) return kR8;
  return format == kRgba16 || format == kRg16 ? kR16 : format;
}

/// The setting `etc2` names a family, and the picture decides the rest.
TextureFormat Etc2For(const TextureSettings& settings, const ChannelSurvey& survey) {
  if (HasAlpha(settings, survey)) return TextureFormat::kEtc2Rgba;
  return settings.role.usage == TextureUsage::kNormal ? TextureFormat::kEacRg11 : TextureFormat::kEtc2Rgb;
}

bool IsUnalignedForDirect3d(TextureFormat format, Extent size) {
  const TextureFormatInfo& info = InfoOf(format);
  return info.dxgi_format != 0 && (size.width % info.block_side != 0 || size.height % info.block_side != 0);
}

void ReportLostChannels(const TextureFormatInfo& info, const TextureSettings& settings,
                        const PictureFacts& facts, JobContext& context) {
  const std::uint32_t channels = info.ChannelCount();
  if (channels < 4 && HasAlpha(settings, facts.survey)) {
    context.Warn(fmt::format("the image has {}, which {} drops",
                             settings.IsColor() ? "transparency" : "an alpha channel", info.name),
                 info.is_float ? R"(to keep it, set format = "rgba16f")"
                               : R"(to keep it, set format = "bc3" or "bc7")");
  }
  const bool loses_green = channels == 1 && facts.survey.most[1] > kValueNoise;
  const bool loses_blue =
      channels < 3 && facts.survey.most[2] > kValueNoise && settings.role.usage != TextureUsage::kNormal;
  const bool is_kept_by_swizzle = channels == 1 && facts.survey.color_spread <= kValueNoise;
  if ((loses_green || loses_blue) && !is_kept_by_swizzle) {
    context.Note(fmt::format("{} keeps only the image's {}, and its other channels hold something else",
                             info.name, channels == 1 ? "red" : "red and green"),
                 "if they are needed, remove the setting that names the format");
  }
}

void ReportLostValues(const TextureFormatInfo& info, const TextureSettings& settings,
                      const PictureFacts& facts, JobContext& context) {
  const ChannelSurvey& survey = facts.survey;
  const std::string_view exact = InfoOf(ExactFormat(settings, facts)).name;
  const bool is_unsigned = info.block_side > 1 || info.format == TextureFormat::kRgb9e5;
  const bool is_32_bits = info.format == TextureFormat::kR32f || info.format == TextureFormat::kRgba32f;
  const bool is_clipped =
      !info.is_float ? IsOutOfRange(survey)
                     : !is_32_bits && (survey.MostColor() > kLargestHalf ||
                                       survey.LeastColor() < (is_unsigned ? -kValueNoise : -kLargestHalf));
  const bool is_as_precise =
      info.is_float ? is_32_bits || (info.format == TextureFormat::kRgba16f && survey.fits_halves)
                    : info.IsWide() && facts.samples == SampleType::k16Bits;
  if (is_clipped) {
    context.Warn(fmt::format("the image has values from {:g} to {:g}, which are clamped to what {} holds",
                             survey.LeastColor(), survey.MostColor(), info.name),
                 fmt::format(R"(to keep them, set format = "{}")", exact));
  } else if (NeedsPrecision(settings, survey) && !is_as_precise && settings.exact != false) {
    context.Note(fmt::format("the image's data is more precise than {}, and is rounded", info.name),
                 fmt::format(R"(to keep every level, set format = "{}")", exact));
  }
  if (settings.IsColor() && !info.is_float && info.vulkan_srgb == 0) {
    context.Note(
        fmt::format("{} has no sRGB form, so a shader gets this colour still sRGB-encoded", info.name),
        R"(if the image is not a colour, set usage = "data")");
  }
}

}  // namespace

TextureFormat ExactFormat(const TextureSettings& settings, const PictureFacts& facts) {
  using enum TextureFormat;
  const ChannelSurvey& survey = facts.survey;
  if (settings.role.usage != TextureUsage::kData) {
    if (survey.MostColor() > kLargestHalf) return kRgba32f;
    return settings.role.usage == TextureUsage::kHdr || IsOutOfRange(survey) ? kRgba16f : kRgba8;
  }
  const bool is_gray = IsGray(facts, 0);
  if (survey.fits_8_bits) return is_gray && settings.single_channel ? kR8 : kRgba8;
  if (facts.samples == SampleType::kFloat) return is_gray ? kR32f : survey.fits_halves ? kRgba16f : kRgba32f;
  return is_gray ? kR16 : survey.IsAlways(2, 0) && survey.IsOpaque() ? kRg16 : kRgba16;
}

FormatChoice ChooseFormat(const TextureSettings& settings, const PictureFacts& facts,
                          const CookContext& context) {
  FormatChoice choice{settings.format};
  if (settings.format_from != FormatOrigin::kChosen) {
    if (const std::string_view why = WhyExact(settings, facts); !why.empty())
      return {ExactFormat(settings, facts), why};
    if (settings.format_from == FormatOrigin::kDefault) choice = AdjustDefault(settings, facts, context);
    if (settings.single_channel && IsGray(facts, kValueNoise) &&
        SingleChannelOf(choice.format) != choice.format)
      choice = {SingleChannelOf(choice.format), "it is gray, and single_channel is set", choice.needs_trial};
  }
  if (choice.format == TextureFormat::kEtc2Rgb) choice.format = Etc2For(settings, facts.survey);
  if (const TextureFormatInfo& info = InfoOf(choice.format); info.IsAstc() && !info.is_float &&
                                                             settings.role.usage == TextureUsage::kNormal &&
                                                             !HasAlpha(settings, facts.survey))
    choice.astc_channels = AstcChannels::kRedGreen;
  if (settings.align == BlockAlignment::kUncompressed && IsUnalignedForDirect3d(choice.format, facts.size))
    return {InfoOf(choice.format).is_float ? TextureFormat::kRgba16f : TextureFormat::kRgba8,
            "its sides are not multiples of 4"};
  return choice;
}

void ReportLosses(TextureFormat format, const TextureSettings& settings, const PictureFacts& facts,
                  JobContext& context) {
  if (settings.align == BlockAlignment::kNone && IsUnalignedForDirect3d(format, facts.size)) {
    context.Note("the texture's sides are not multiples of 4, which Direct3D needs of a compressed texture",
                 R"(if you ship on Direct3D, set align = "pad", "resize" or "uncompressed")");
  }
  if (settings.role.usage == TextureUsage::kUi && settings.format_from == FormatOrigin::kDefault &&
      !settings.exact && InfoOf(format).block_side > 1) {
    context.Note("this ui picture has more than 2048x2048 pixels, so it is block-compressed",
                 "to keep its exact pixels, set exact = true; to accept this, set exact = false");
  }
  ReportLostChannels(InfoOf(format), settings, facts, context);
  ReportLostValues(InfoOf(format), settings, facts, context);
}

}  // namespace galley
