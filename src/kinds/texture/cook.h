#pragma once

#include <chrono>

#include "galley/job.h"
#include "kinds/texture/settings.h"

namespace galley {

struct CookedTexture {
  Bytes ktx2;
  std::chrono::duration<double> encode_time{};  ///< The block encoder's alone.
};

Result<CookedTexture> CookTexture(ByteSpan image_file, const TextureSettings& settings, JobContext& context);

}  // namespace galley
