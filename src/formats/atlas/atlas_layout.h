// The cooked atlas: a header, the size of each page, the sprites in order of name, then the text of their
// names.
#pragma once

#include <array>

#include "formats/format_tag.h"

namespace galley::atlas_layout {

inline constexpr FormatTag kTag = {{'G', 'A', 'T', 'L'}, 1};

using Page = std::array<std::uint32_t, 2>;

struct Record {
  std::uint32_t name_offset = 0;  ///< From the start of the file.
  std::uint32_t name_size = 0;
  std::uint32_t page = 0;
  std::array<std::uint32_t, 4> rectangle{};
  std::array<float, 2> pivot{};
  std::array<std::uint32_t, 4> border{};
};

struct Header {
  FormatTag tag = kTag;
  std::uint32_t file_size = 0;
  std::uint32_t page_count = 0;
  std::uint32_t sprite_count = 0;

  constexpr std::size_t RecordOffset(std::size_t index) const {
    return sizeof(Header) + page_count * sizeof(Page) + index * sizeof(Record);
  }
};

static_assert(sizeof(Header) == 20 && sizeof(Record) == 52);

}  // namespace galley::atlas_layout
