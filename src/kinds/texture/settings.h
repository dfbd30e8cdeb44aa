#pragma once

#include <cstdint>
#include <vector>

#include "codecs/channels.h"
#include "galley/settings.h"
#include "galley/texture_view.h"
#include "kinds/texture/canonical.h"

namespace galley {

/// What to do with a block-compressed texture whose sides are not multiples of kAlignedSide. That is the same
/// for every format, so that a texture has one size on all platforms.
inline constexpr std::uint32_t kAlignedSide = 4;
enum class BlockAlignment : std::uint8_t { kNone, kPad, kResize, kUncompressed };

enum class TextureLayout : std::uint8_t { kFlat, kCube, kArray };

inline constexpr Swizzle kNoSwizzle = {ChannelSource::kRed, ChannelSource::kGreen, ChannelSource::kBlue,
                                       ChannelSource::kAlpha};

struct TextureSettings {
  TextureUsage usage = TextureUsage::kColor;
  TextureFormat format = TextureFormat::kBc7;
  Quality quality = Quality::kNormal;
  BlockAlignment align = BlockAlignment::kNone;
  TextureLayout layout = TextureLayout::kFlat;
  Extent grid;  ///< Of an array's layers. Zeros for a strip of squares.
  Swizzle swizzle = kNoSwizzle;
  bool flip_green = false;
  bool premultiply = false;
  bool mips = true;
  bool wrap = true;
  bool ignores_alpha = false;  ///< Only materials set it.
  std::uint32_t max_size = 0;  ///< Zero for no limit.
  double alpha_cutoff = 0;     ///< Zero for none.
};

/// The settings that people may choose.
std::vector<SettingSpec> TextureSettingSpecs();

Transfer TransferOf(TextureUsage usage);

/// Fills in what `settings` lack with the defaults of their usage.
Result<TextureSettings> ParseTextureSettings(const Settings& settings, Platform platform);

/// Only what can shape the cooked bytes, so that jobs which must give the same result have the same key.
Settings EffectiveSettings(const TextureSettings& settings);

}  // namespace galley
