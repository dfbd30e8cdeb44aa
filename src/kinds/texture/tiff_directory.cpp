#include "kinds/texture/tiff_directory.h"

#include "base/byte_io.h"
#include "kinds/texture/image_readers.h"
#include "steps/input_limits.h"

namespace galley {

bool LooksLikeTiff(ByteSpan file) {
  using namespace std::string_view_literals;
  const std::string_view start = AsText(file).substr(0, 4);
  return start == "II*\0"sv || start == "MM\0*"sv || start == "II+\0"sv || start == "MM\0+"sv;
}

bool ExifRotates(ByteSpan tiff) {
  const Result<TiffDirectory> directory = TiffDirectory::First(tiff);
  return directory && directory->Get(TiffTag::kOrientation, 1) > 1;
}

std::uint64_t TiffValues::At(std::size_t index, std::uint64_t otherwise) const {
  if (index >= Count()) return otherwise;
  std::uint64_t value = 0;
  for (std::size_t i = 0; i < value_size; ++i)
    value = value << 8U | bytes[index * value_size + (is_big_endian ? i : value_size - 1 - i)];
  return value;
}

std::uint64_t TiffDirectory::Number(ByteSpan bytes) const {
  return bytes.empty() ? 0 : TiffValues{bytes, bytes.size(), IsBigEndian()}.At(0);
}

Result<TiffDirectory> TiffDirectory::First(ByteSpan file) {
  if (!LooksLikeTiff(file)) return Corrupt("TIFF", "it does not start with a header");
  const std::size_t offset_size = file[2] == '+' || file[3] == '+' ? 8 : 4;
  if (file.size() < 2 * offset_size) return CutShort("TIFF");
  const TiffDirectory start(file, offset_size);
  return start.At(start.Number(file.subspan(offset_size, offset_size)));
}

Result<TiffDirectory> TiffDirectory::At(std::uint64_t offset) const {
  ByteReader reader(file_);
  reader.Take(offset);
  const std::uint64_t count = Number(reader.Take(offset_size_ == 8 ? 8 : 2));
  TiffDirectory directory(file_, offset_size_);
  directory.entries_ = reader.Take(CappedProduct(count, 4 + 2 * offset_size_));
  if (reader.Failed()) return CutShort("TIFF");
  // Some programs leave out the last directory's link.
  directory.next_ = Number(reader.Take(offset_size_));
  return directory;
}

// An entry is a tag, a type, a count, and then the values if they fit there, or else their offset.
TiffValues TiffDirectory::Find(TiffTag tag) const {
  constexpr std::array<std::size_t, 19> kIntegerSizes = {0, 1, 0, 2, 4, 0, 1, 1, 2, 4,
                                                         0, 0, 0, 4, 0, 0, 8, 8, 8};
  for (ByteReader reader(entries_); reader.Remaining() > 0;) {
    const ByteSpan entry = reader.Take(4 + 2 * offset_size_);
    if (Number(entry.first(2)) != static_cast<std::uint16_t>(tag)) continue;
    const auto type = static_cast<std::size_t>(Number(entry.subspan(2, 2)));
    if (type >= kIntegerSizes.size() || kIntegerSizes[type] == 0) return {};
    const std::uint64_t size = CappedProduct(Number(entry.subspan(4, offset_size_)), kIntegerSizes[type]);
    ByteReader values(size <= offset_size_ ? entry.last(offset_size_) : file_);
    if (size > offset_size_) values.Take(Number(entry.last(offset_size_)));
    return {values.Take(size), kIntegerSizes[type], IsBigEndian()};
  }
  return {};
}

std::uint32_t TiffDirectory::Get(TiffTag tag, std::uint32_t otherwise) const {
  return static_cast<std::uint32_t>(std::min<std::uint64_t>(Find(tag).At(0, otherwise), UINT32_MAX));
}

}  // namespace galley
