// Decodes ASTC, through astcenc.
#pragma once

#include <string>

#include "codecs/half_image.h"
#include "galley/result.h"

namespace galley {

/// `block` is the size of a block in pixels, and `blocks` must cover `size`. Any thread.
Result<Image> DecodeAstc(Extent block, bool is_srgb, ByteSpan blocks, Extent size);
Result<FloatImage> DecodeAstcHdr(Extent block, ByteSpan blocks, Extent size);

std::string AstcLibraryVersion();

}  // namespace galley
