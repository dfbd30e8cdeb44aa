// A cooked tile grid is a header and the tables that it points to, each aligned to 4 bytes.
#pragma once

#include "formats/record_table.h"
#include "galley/bake_views.h"

namespace galley::tile_grid_layout {

struct Header {
  FormatTag tag = {{'G', 'T', 'I', 'L'}, 1};
  std::uint32_t file_size = 0;
  RecordTable<Bounds> tiles;
};

}  // namespace galley::tile_grid_layout
