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
  Image source;                ///< As the encoder got it: after any resizing, swizzling and premultiplying.
  Image cooked;                ///< The largest mip.
  std::string channels;        ///< Those that the texture is meant to hold: "R", "RG", "RGB" or "RGBA".
  std::optional<double> psnr;  ///< In decibels, over those channels. Nothing if they are the same.
};

/// The context's settings are those of the job that made `ktx2` from `image_file`.
Result<TextureComparison> CompareWithSource(ByteSpan image_file, ByteSpan ktx2, JobContext& context);

}  // namespace galley
