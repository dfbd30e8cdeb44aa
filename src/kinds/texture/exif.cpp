#include "base/byte_io.h"
#include "kinds/texture/image_readers.h"

namespace galley {
namespace {

/// Zero past the end, so that a damaged block only reads as having no orientation.
std::uint32_t Field(ByteSpan tiff, std::uint64_t offset, std::size_t size) {
  if (!InBounds(offset, size, tiff.size())) return 0;
  const auto at = static_cast<std::size_t>(offset);
  if (tiff[0] == 'M') return BigEndianAt(tiff, at, size);
  return size == 2 ? LoadAt<std::uint16_t>(tiff, at) : LoadAt<std::uint32_t>(tiff, at);
}

}  // namespace

bool ExifRotates(ByteSpan tiff) {
  constexpr std::uint32_t kOrientationTag = 0x112;
  const std::uint64_t directory = Field(tiff, 4, 4);
  for (std::uint64_t i = 0, count = Field(tiff, directory, 2); i < count; ++i) {
    const std::uint64_t entry = directory + 2 + 12 * i;
    if (Field(tiff, entry, 2) == kOrientationTag) return Field(tiff, entry + 8, 2) > 1;
  }
  return false;
}

}  // namespace galley
