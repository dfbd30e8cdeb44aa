// The settings of a texture. The manual's table, in docs/textures.md, is made from these declarations.
#pragma once

#include <cstdint>

#include "codecs/channels.h"
#include "formats/texture/texture_format.h"
#include "galley/setting_fields.h"
#include "kinds/texture/encoding_settings.h"
#include "kinds/texture/usage.h"

namespace galley {

/// The setting `align` deals with sides that are not multiples of this. It is the same for every format, so
/// that a texture has one size on all platforms.
inline constexpr std::uint32_t kAlignedSide = 4;
enum class BlockAlignment : std::uint8_t { kNone, kPad, kResize, kUncompressed };

enum class TextureLayout : std::uint8_t { kFlat, kCube, kArray };

inline constexpr Swizzle kNoSwizzle = {ChannelSource::kRed, ChannelSource::kGreen, ChannelSource::kBlue,
                                       ChannelSource::kAlpha};

/// How settings spell the values of TextureFormat. The three ETC2 formats share one spelling.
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

/// The settings that say what an image is. The importer needs them too: with any of them but usage = "hdr",
/// a panorama is a plain texture and not an environment.
struct ImageRole : SettingFields {
  TextureUsage usage =
      Choice<TextureUsage>("usage", Unset{"from its materials, or else its path"}, kUsageNames,
                           "What the texture is for, which decides its other defaults.")
          .value_or(TextureUsage::kColor);
  Extent grid = {
      Integer<std::uint32_t>("columns", Unset{"a strip of squares"}, {1, kMaxTextureLayers},
                             "The columns of layers in an array's image. Layers are taken row by row.")
          .value_or(0),
      Integer<std::uint32_t>("rows", Unset{"a strip of squares"}, {1, kMaxTextureLayers},
                             "The rows of layers in an array's image.")
          .value_or(0)};
  TextureLayout layout =
      Choice<TextureLayout>(
          "layout", Unset{"`array` with `columns` or `rows`, else `flat` or an environment"},
          {"flat", "cube", "array"}, "Whether the image holds one picture, six faces or layers.")
          .value_or(grid == Extent{} ? TextureLayout::kFlat : TextureLayout::kArray);
};

struct TextureSettings : SettingFields {
  ImageRole role = Group<ImageRole>();
  TextureFormat format =
      Choice<TextureFormat>("format", Unset{"the format for its usage"}, kFormatNames,
                            "The texture's format. It wins over `color_format` and the like.")
          .value_or(UsageFormats().For(role.usage, Platform::kDesktop));
  Quality quality = Group<QualitySetting>().quality;
  bool mips = Flag("mips", Unset{"`true`, except for `ui`"}, "Whether the texture has mips.")
                  .value_or(role.usage != TextureUsage::kUi);
  std::optional<std::uint32_t> max_size = Integer<std::uint32_t>(
      "max_size", Unset{"no limit"}, {1, kMaxTextureSide},
      "The image is halved until both sides are at most this many pixels, before `align`.");
  BlockAlignment align =
      Choice("align", BlockAlignment::kNone, {"none", "pad", "resize", "uncompressed"},
             "What to do with a block-compressed texture whose sides are not multiples of 4.");
  double alpha_cutoff = Number("alpha_cutoff", Unset{"the lowest of the masked materials that use it"},
                               {0, 1}, "The alpha test whose coverage each mip keeps. 0 turns that off.")
                            .value_or(0);
  bool wrap = Flag("wrap", Unset{"`true`, except for `ui` and where every material clamps"},
                   "Whether mips are filtered across the edges, as a tiling texture needs.")
                  .value_or(role.usage != TextureUsage::kUi);
  std::string swizzle_letters =
      Text("swizzle", "rgba", R"(Four of `r g b a 0 1`, such as `"rrr1"`. It is applied first.)");
  bool flip_green = Flag("flip_green", false, "Converts a normal map that was made for DirectX.");
  bool premultiply = Flag("premultiply", false, "Multiplies colour by alpha, in linear light, in every mip.");

  // ParseTextureSettings fills these in.
  Swizzle swizzle = kNoSwizzle;
  bool ignores_alpha = false;  ///< Materials request this, and people cannot set it.
  bool inverts = false;        ///< The same holds for this, which inverts the colour after the swizzle.
};

Transfer TransferOf(TextureUsage usage);

/// Reads a job's settings. A glob may give a setting to a whole folder, so this switches off those that make
/// no sense for the texture's usage or layout.
Result<TextureSettings> ParseTextureSettings(const Settings& settings);

/// Spells out the defaults that depend on usage, and removes the settings that cannot affect the cooked
/// bytes, so that jobs which must give the same result have the same key.
Result<Settings> EffectiveSettings(Settings settings, Platform platform);

}  // namespace galley
