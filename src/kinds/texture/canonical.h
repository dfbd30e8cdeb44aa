// What other kinds need in order to embed a texture or refer to one.
//
// A texture's canonical data is its image file, undecoded: decoding again is cheaper than storing pixels.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "galley/importer.h"

namespace galley {

inline constexpr std::string_view kTextureKind = "texture";

enum class TextureUsage : std::uint8_t { kColor, kNormal, kData, kHdr, kUi };

/// Where a picture holds the one value that a material reads from a texture's red channel. Any but the first
/// gives a variant of the texture.
enum class DataChannel : std::uint8_t { kAsItIs, kInverted, kAlpha };

/// The names of those variants, in the order of DataChannel.
inline constexpr std::array<std::string_view, 3> kDataChannelNames = {"", "inverted", "alpha"};

/// How a material samples a texture.
struct TextureRequest {
  TextureUsage usage = TextureUsage::kColor;
  std::optional<float> alpha_cutoff;  ///< Only a masked material's base colour has a cutoff.
  bool ignores_alpha = false;         ///< An opaque material's base colour, or an emissive map.
  bool wraps_u = true;                ///< False when the sampler clamps or mirrors on that axis.
  bool wraps_v = true;
  DataChannel channel = DataChannel::kAsItIs;
  bool is_exact = false;  ///< True where single texels are seen, as through a sampler that takes the nearest.
  bool is_shading =
      false;  ///< True for a factor of shading, such as roughness, which 8 bits hold well enough.
  bool alpha_is_data = false;    ///< True for a colour whose alpha is something other than opacity.
  bool ignores_profile = false;  ///< True if the model's format says that colour profiles do not apply.
  bool is_opengl = false;  ///< True for a normal map if the model's format says that its green points up.
};

/// Returns the request in the form that `Reference::request` holds.
Settings ToSettings(const TextureRequest& request);

/// A sub-asset for an image file found inside another source. Fails if its header is not an image's.
Result<ImportedAsset> EmbeddedTexture(std::string name, ByteSpan image_file);

/// Passes a file whose header cannot be read.
Status CheckEmbeddedLimits(ByteSpan image_file, JobContext& context);

struct ImageHeader;

/// Decodes the import's OpenEXR source, and adds its main asset. Given an OpenEXR file as its input, it
/// returns that as a plain image instead. Its version is that of the image importer.
inline constexpr WorkerTask kExrTask{"exr", 5};

/// Adds an image source's main asset: a texture, or an environment. An empty `product` means the source
/// itself.
void AddMainImage(ImportContext& context, const ImageHeader& header, Bytes product);

}  // namespace galley
