// From finished mips to a KTX2 file.
#pragma once

#include <chrono>

#include "codecs/half_image.h"
#include "formats/texture/ktx2.h"
#include "galley/job.h"
#include "galley/result.h"

namespace galley {

struct CookedTexture {
  Bytes ktx2;
  std::chrono::duration<double> encode_time{};  ///< The block encoder's alone.
};

/// `images` are in KTX2's order: the smallest mip first, and within a mip each face or layer in turn. Halves
/// go with a format that holds floats, and bytes with any other.
Result<CookedTexture> EncodeTexture(const Ktx2Description& description, std::span<const Image> images,
                                    Quality quality, JobContext& context);
Result<CookedTexture> EncodeTexture(const Ktx2Description& description, std::span<const HalfImage> images,
                                    Quality quality, JobContext& context);

}  // namespace galley
