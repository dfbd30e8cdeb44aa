// How much of a picture its cooked texture has kept.
#pragma once

#include <optional>
#include <string>

#include "codecs/image.h"
#include "galley/job.h"
#include "galley/result.h"

namespace galley {

/// Two pictures of one size, in 8 bits. Faces or layers lie side by side.
struct TextureComparison {
  Image source;          ///< The encoder's input, after any resizing, swizzling and premultiplying.
  Image cooked;          ///< The largest mip.
  std::string channels;  ///< The channels that the texture is meant to hold: "R", "RG", "RGB" or "RGBA".
  std::optional<double> psnr;  ///< The PSNR of those channels in decibels. Identical pictures have none.
};

/// The context's settings are those of the job that made `ktx2` from `image_file`.
Result<TextureComparison> CompareWithSource(ByteSpan image_file, ByteSpan ktx2, JobContext& context);

}  // namespace galley
