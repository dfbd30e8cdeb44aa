// A cooked navigation mesh is a header and the tables that it points to, each aligned to 4 bytes.
#pragma once

#include "formats/record_table.h"
#include "galley/bake_views.h"

namespace galley::navmesh_layout {

struct Header {
  FormatTag tag = {{'G', 'N', 'A', 'V'}, 1};
  std::uint32_t file_size = 0;
  NavMeshParams params;
  Matrix3x4 to_detour{};  ///< A rotation.
  RecordTable<ByteTable> tiles;
};
static_assert(sizeof(Header) == 96);

}  // namespace galley::navmesh_layout
