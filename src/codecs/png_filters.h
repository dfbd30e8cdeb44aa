// Undoes PNG's row filters.
#pragma once

#include "codecs/image.h"

namespace galley {

/// Fills `out`, which is some whole rows of pixels. For each of them, `rows` has a filter type up to 4 and
/// then `channels` bytes for each pixel, and it has one spare byte at its end. `channels` is 3 or 4.
/// `row_above` is the bytes of the pixels of the row before, and is all zeros at the top of a picture.
void UnfilterToPixels(ByteSpan rows, std::size_t channels, ByteSpan row_above, std::span<Pixel> out);

/// Works in place, on pixels of any size. `row_above` is the unfiltered row before the first, without its
/// filter type, and is all zeros at the top of a picture.
void UnfilterBytes(std::span<std::uint8_t> rows, ByteSpan row_above, std::size_t pixel_size);

}  // namespace galley
