// The settings of a texture. The manual's table, in docs/textures.md, is made from these declarations.
#pragma once

#include <cstdint>

#include "codecs/channels.h"
#include "codecs/rdo.h"
#include "codecs/resample.h"
#include "formats/texture/texture_format.h"
#include "galley/setting_fields.h"
#include "kinds/texture/encoding_settings.h"
#include "kinds/texture/image_file.h"
#include "kinds/texture/usage.h"

namespace galley {

/// The setting `align` deals with sides that are not multiples of this. It is the same for every format, so
/// that a texture has one size on all platforms.
inline constexpr std::uint32_t kAlignedSide = 4;
enum class BlockAlignment : std::uint8_t { kNone, kPad, kResize, kUncompressed };

/// Where a job's `format` came from, which decides how far the cook may depart from it.
enum class FormatOrigin : std::uint8_t {
  kChosen,        ///< The setting `format`, which always stands.
  kUsageSetting,  ///< A setting such as `color_format`, which gives way only for a texture that must be
                  ///< exact.
  kDefault,       ///< The platform's default, which gives way wherever it would destroy something.
};

inline constexpr Swizzle kNoSwizzle = {ChannelSource::kRed, ChannelSource::kGreen, ChannelSource::kBlue,
                                       ChannelSource::kAlpha};

/// How settings spell the values of TextureFormat. The ETC2 and EAC formats share one spelling.
inline constexpr auto kFormatNames = [] {
  std::array<std::string_view, kTextureFormats.size()> names;
  std::ranges::transform(kTextureFormats, names.begin(), &TextureFormatInfo::name);
  return names;
}();

/// The format for each usage. The plan picks one of them as the job's `format`, so no job has these.
struct UsageFormats : SettingFields {
  std::optional<TextureFormat> color =
      Choice<TextureFormat>("color_format", Unset{"`bc7` on desktop, `astc6x6` on mobile"}, kFormatNames,
                            "The format of textures whose usage is `color`.");
  std::optional<TextureFormat> normal =
      Choice<TextureFormat>("normal_format", Unset{"`bc5` on desktop, `etc2` on mobile"}, kFormatNames,
                            "The format of normal maps.");
  std::optional<TextureFormat> data =
      Choice<TextureFormat>("data_format", Unset{"`bc7` on desktop, `astc6x6` on mobile"}, kFormatNames,
                            "The format of textures whose usage is `data`.");
  HdrFormatSetting hdr = Group<HdrFormatSetting>();
  TextureFormat ui =
      Choice("ui_format", TextureFormat::kRgba8, kFormatNames, "The format of textures whose usage is `ui`.");

  TextureFormat For(TextureUsage usage, Platform platform) const;
};

/// The plan turns this into `flip_green`, so no job has it.
struct NormalConventionSetting : SettingFields {
  NormalConvention convention = Choice(
      "normal_convention", NormalConvention::kOpenGl, {"opengl", "directx"},
      "The way that the game wants the green of normal maps. Maps that are named for the other are flipped.");
};

/// A hidden setting of an import. It says that the file's name is that of a height map or of other data.
inline constexpr std::string_view kNamedAsDataSetting = "named_as_data";

/// The settings that say what an image is. The importer needs them too: with any of them but usage = "hdr",
/// a panorama is a plain texture and not an environment.
struct ImageRole : SettingFields {
  TextureUsage usage =
      Choice<TextureUsage>("usage", Unset{"from its materials, or else its name and pixels"}, kUsageNames,
                           "What the texture is for, which decides its other defaults.")
          .value_or(TextureUsage::kColor);
  Extent grid = {
      Integer<std::uint32_t>("columns", Unset{"a strip of squares"}, {1, kMaxTextureLayers},
                             "The columns of layers or slices in the image. They are taken row by row.")
          .value_or(0),
      Integer<std::uint32_t>("rows", Unset{"a strip of squares"}, {1, kMaxTextureLayers},
                             "The rows of layers or slices in the image.")
          .value_or(0)};
  TextureLayout layout =
      Choice<TextureLayout>(
          "layout", Unset{"`array` with `columns` or `rows`, else `flat` or an environment"},
          {"flat", "cube", "array", "volume"},
          "Whether the image holds one picture, six faces, layers, or the slices of a 3D texture.")
          .value_or(grid == Extent{} ? TextureLayout::kFlat : TextureLayout::kArray);
};

/// A hidden setting. It forbids the guesses that would change the largest mip or drop the others, so that a
/// normal map or a look-up table is plain data, and an alpha of zero stays so.
inline constexpr std::string_view kKeepsPixelsSetting = "keeps_pixels";

struct TextureSettings : SettingFields {
  ImageRole role = Group<ImageRole>();
  TextureFormat format =
      Choice<TextureFormat>("format", Unset{"the format for its usage"}, kFormatNames,
                            "The texture's format. It wins over `color_format` and the like.")
          .value_or(UsageFormats().For(role.usage, Platform::kDesktop));
  Quality quality = Group<QualitySetting>().quality;
  int rdo = Integer<int>(
      "rdo", 0, {0, RdoGoal::kMostLevel},
      "How much error a BC1, BC3, BC4, BC5, BC7 or LDR ASTC texture trades for a smaller size in paks.");
  bool lut = Flag("lut", Unset{"from its name and pixels; `true` for a `volume`"},
                  "Whether the image is a look-up table, which is exact, keeps its size, and has no mips.")
                 .value_or(role.layout == TextureLayout::kVolume);
  std::optional<bool> exact = Flag("exact", Unset{"where compression would do damage"},
                                   "Whether the texture takes a format that holds every pixel as it is. It "
                                   "wins over `color_format` and the like.");
  bool single_channel =
      Flag("single_channel", false,
           "Gives a gray `data` texture a format of one channel, such as `bc4`. Its view gives the swizzle.");
  bool mips =
      Flag("mips", Unset{"`true`, except for `ui` and look-up tables"}, "Whether the texture has mips.")
          .value_or(role.usage != TextureUsage::kUi && !lut);
  std::optional<std::uint32_t> max_size = Integer<std::uint32_t>(
      "max_size", Unset{"no limit"}, {1, kMaxTextureSide},
      "The image is halved until both sides are at most this many pixels, before `align`.");
  BlockAlignment align =
      Choice("align", BlockAlignment::kNone, {"none", "pad", "resize", "uncompressed"},
             "What to do with a block-compressed texture whose sides are not multiples of 4.");
  double alpha_cutoff = Number("alpha_cutoff", Unset{"the lowest of the masked materials that use it"},
                               {0, 1}, "The alpha test whose coverage each mip keeps. 0 turns that off.")
                            .value_or(0);
  bool wraps_both = Flag("wrap", Unset{"`true`, except for `ui` and on an axis where every material clamps"},
                         "Whether mips are filtered across the edges, as a tiling texture needs.")
                        .value_or(role.usage != TextureUsage::kUi);
  EdgeWrap wrap = {
      Flag("wrap_u", Unset{"`wrap`"}, "Whether mips are filtered across the left and right edges.")
          .value_or(wraps_both),
      Flag("wrap_v", Unset{"`wrap`"}, "Whether mips are filtered across the top and bottom edges.")
          .value_or(wraps_both)};
  AlphaReading alpha = Choice("alpha", AlphaReading::kAuto, {"auto", "stored"},
                              "With `stored`, an alpha that is zero everywhere is kept, and the first spare "
                              "channel of a PSD or TIFF is alpha.");
  bool bleed = Flag("bleed", true,
                    "Whether the invisible texels of a colour take the colour of their visible neighbours.");
  bool color_profile =
      Flag("color_profile", Unset{"`true`, except for a glTF's textures"},
           "Whether a colour is converted to sRGB from the profile or gamma that its file states.")
          .value_or(true);
  std::string swizzle_letters =
      Text("swizzle", "rgba", R"(Four of `r g b a 0 1`, such as `"rrr1"`. It is applied first.)");
  bool flip_green = Flag("flip_green", Unset{"from its name and `normal_convention`"},
                         "Whether the green of a normal map is inverted.")
                        .value_or(false);
  bool premultiply = Flag("premultiply", false, "Multiplies colour by alpha, in linear light, in every mip.");

  // ParseTextureSettings fills these in.
  Swizzle swizzle = kNoSwizzle;
  bool keeps_pixels = false;
  FormatOrigin format_from = FormatOrigin::kChosen;

  // Only the plan sets these, from what materials request. TextureRequest says what the first three mean.
  bool ignores_alpha = false;
  bool alpha_is_data = false;
  bool is_shading = false;
  bool inverts = false;  ///< Inverts the colour after the swizzle.

  /// True if the texture holds colour, and false if it holds numbers that must be filtered as they are.
  bool IsColor() const { return role.usage != TextureUsage::kNormal && role.usage != TextureUsage::kData; }

  /// True if the texture's alpha says how much of its colour is seen.
  bool AlphaIsOpacity() const { return IsColor() && !ignores_alpha && !alpha_is_data; }
};

Transfer TransferOf(TextureUsage usage);

/// Reads a job's settings. A glob may give a setting to a whole folder, so this switches off those that make
/// no sense for the texture's usage or layout.
Result<TextureSettings> ParseTextureSettings(const Settings& settings);

/// Spells out the defaults that depend on usage, and removes the settings that cannot affect the cooked
/// bytes, so that jobs which must give the same result have the same key.
Result<Settings> EffectiveSettings(Settings settings, Platform platform);

}  // namespace galley
