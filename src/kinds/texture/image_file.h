// Image files as artists save them. The format is told from the content, never from the name.
#pragma once

#include <string_view>

#include "codecs/channels.h"
#include "galley/job.h"
#include "galley/result.h"

namespace galley {

struct ImageHeader {
  std::string_view format;  ///< Such as "PNG".
  Extent size;
  bool rotated = false;  ///< Its EXIF data tell viewers to turn or mirror it.
  bool animated = false;
  bool is_hdr = false;
};

Status CheckImageLimits(Extent size, JobContext& context);

/// OpenEXR is read in galley-worker, and by nothing below.
bool LooksLikeExr(ByteSpan file);

/// Reads no pixels.
Result<ImageHeader> ReadImageHeader(ByteSpan file);

/// The pixels in stored order, with no colour profile applied. A file that is cut short, corrupt or past a
/// limit is an error.
Result<Image> DecodeImage(ByteSpan file, JobContext& context, Transfer if_hdr = Transfer::kSrgb);

/// Only for a file whose header says that it is HDR.
Result<HalfImage> DecodeHalfImage(ByteSpan file, JobContext& context);

/// Of the libraries that have some freedom in how they decode.
std::string ImageLibraryVersions();

/// `extension` is in lower case, without the dot.
bool IsImageExtension(std::string_view extension);
void WarnIfMisnamed(const ImageHeader& header, std::string_view extension, JobContext& context);

/// Roughly the most that decoding, filtering and encoding the image take.
ByteSize CookMemory(const ImageHeader& header);

}  // namespace galley
