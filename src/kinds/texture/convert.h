// One image to one texture file, with no project: `galley texture`.
#pragma once

#include <chrono>
#include <cstdint>
#include <string>
#include <string_view>

#include "galley/bytes.h"
#include "galley/job.h"
#include "galley/result.h"

namespace galley {

struct ConvertedImage {
  Bytes file;
  std::uint32_t width = 0;
  std::uint32_t height = 0;
  std::string format;
  std::chrono::duration<double> encode_time{};  ///< The block encoder's alone.
};

/// The context's settings are the chosen ones, which the caller has checked. An `output_extension` other than
/// "dds" or "ktx2" is `ErrorCode::kUnsupported`.
Result<ConvertedImage> ConvertImage(ByteSpan image_file, std::string_view file_name,
                                    std::string_view output_extension, JobContext& context);

}  // namespace galley
