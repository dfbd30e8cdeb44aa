// Undoes PNG's row filters.
#pragma once

#include "codecs/image.h"

namespace galley {

/// `rows` has, for each row of `image`, a filter type up to 4 and then `channels` bytes for each pixel, and
/// one spare byte at its end. `channels` is 3 or 4.
void UnfilterToPixels(ByteSpan rows, std::size_t channels, Image& image);

/// In place, for pixels of any size.
void UnfilterBytes(std::span<std::uint8_t> rows, std::size_t row_size, std::size_t pixel_size);

}  // namespace galley
