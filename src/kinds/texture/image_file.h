// Image files as artists save them. The format is told from the content, never from the name.
#pragma once

#include <string_view>

#include "codecs/image.h"
#include "galley/job.h"
#include "galley/result.h"

namespace galley {

struct ImageHeader {
  std::string_view format;  ///< "PNG", "JPEG" or "TGA".
  Extent size;
  bool rotated = false;  ///< Its EXIF data tell viewers to turn or mirror it.
};

/// Reads no pixels. Refuses a size that no GPU takes.
Result<ImageHeader> ReadImageHeader(ByteSpan file);

/// The pixels in stored order, with no colour profile applied. A file that is cut short or corrupt is an
/// error.
Result<Image> DecodeImage(ByteSpan file, JobContext& context);

/// `extension` is in lower case, without the dot.
bool IsImageExtension(std::string_view extension);
void WarnIfMisnamed(const ImageHeader& header, std::string_view extension, JobContext& context);

/// Roughly the most that decoding, filtering and encoding the image take.
ByteSize CookMemory(const ImageHeader& header);

}  // namespace galley
