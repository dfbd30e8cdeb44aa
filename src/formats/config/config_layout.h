// The cooked config: a header, its nodes breadth first, then their text.
#pragma once

#include "formats/record_table.h"
#include "galley/config_view.h"

namespace galley::config_layout {

struct Node {
  ByteTable key;
  ConfigType type = ConfigType::kTable;
  std::array<std::uint8_t, 3> reserved{};
  std::uint32_t count = 0;  ///< Of its items, or the bytes of its text.
  std::uint64_t value = 0;  ///< A flag, integer, double or slot; its text's offset; its first item's index.
};

struct Header {
  FormatTag tag = {{'G', 'C', 'F', 'G'}, 1};
  std::uint32_t file_size = 0;
  std::uint32_t node_count = 0;

  RecordTable<Node> Nodes() const { return {sizeof(Header), node_count}; }
};
static_assert(sizeof(Header) == 16 && sizeof(Node) == 24);

}  // namespace galley::config_layout
