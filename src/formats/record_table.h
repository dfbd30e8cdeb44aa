// How a cooked format points to its records.
#pragma once

#include <cassert>
#include <cstdint>

#include "base/byte_io.h"
#include "base/try.h"
#include "formats/format_tag.h"

namespace galley {

/// Points to `count` records at `offset`, which counts from the start of the file unless its format says
/// otherwise. A reader checks `FitsIn` once, when it opens the file, and the other methods rely on that.
template <Plain Record>
struct RecordTable {
  std::uint32_t offset = 0;
  std::uint32_t count = 0;

  bool FitsIn(ByteSpan file) const {
    return InBounds(offset, std::uint64_t{count} * sizeof(Record), file.size());
  }
  Record At(ByteSpan file, std::uint32_t index) const {
    assert(index < count && "the index is past the end of the table");
    assert(FitsIn(file));
    return LoadAt<Record>(file, offset + std::size_t{index} * sizeof(Record));
  }
  ByteSpan In(ByteSpan file) const { return file.subspan(offset, std::size_t{count} * sizeof(Record)); }

  /// Returns whether the table fits in `file`, and `test` is true of every record.
  bool AllAre(ByteSpan file, const auto& test) const {
    if (!FitsIn(file)) return false;
    for (std::uint32_t index = 0; index < count; ++index) {
      if (!test(At(file, index))) return false;
    }
    return true;
  }

  /// Returns the index of the first record for which `is_before` is false. The table must be sorted so that
  /// all those for which it is true come first.
  std::uint32_t LowerBound(ByteSpan file, const auto& is_before) const {
    std::uint32_t low = 0;
    for (std::uint32_t high = count; low < high;) {
      const std::uint32_t middle = low + (high - low) / 2;
      is_before(At(file, middle)) ? low = middle + 1 : high = middle;
    }
    return low;
  }
};

using ByteTable = RecordTable<std::uint8_t>;

/// Writes the records, pads the file to a multiple of 4 bytes, and returns the table that points to them.
template <Plain Record>
RecordTable<Record> AppendTable(ByteWriter& file, const std::vector<Record>& records) {
  const auto offset = static_cast<std::uint32_t>(file.Size());
  file.Append(BytesOf(records));
  file.AlignTo(4);
  return {offset, static_cast<std::uint32_t>(records.size())};
}

inline ByteTable AppendText(ByteWriter& file, std::string_view text) {
  return AppendTable(file, Bytes(text.begin(), text.end()));
}

inline Error DamagedFile(std::string_view what) {
  return Invalid("the " + std::string(what) + " is cut short or damaged", "cook it again");
}

// A `Header` starts with its `tag`, as its default value, and a `file_size`.

template <Plain Header>
Result<Header> ReadFileHeader(ByteSpan file, std::string_view what) {
  GALLEY_TRY(CheckFormatTag(file, Header().tag, sizeof(Header), what));
  const auto header = LoadAt<Header>(file, 0);
  if (header.file_size != file.size()) return DamagedFile(what);
  return header;
}

/// `file` starts with room for the header.
template <Plain Header>
Result<Bytes> FinishFile(ByteWriter& file, Header header) {
  if (file.Size() > UINT32_MAX)
    return Unsupported("it would be larger than 4 GB once cooked", "divide it into several");
  header.file_size = static_cast<std::uint32_t>(file.Size());
  file.Overwrite(0, header);
  return file.Take();
}

}  // namespace galley
