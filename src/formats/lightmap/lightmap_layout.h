// A cooked lightmap is a header and the tables that it points to, each aligned to 4 bytes.
#pragma once

#include "formats/record_table.h"
#include "galley/bake_views.h"

namespace galley::lightmap_layout {

struct Header {
  FormatTag tag = {{'G', 'L', 'M', 'P'}, 1};
  std::uint32_t file_size = 0;
  RecordTable<LightmapRegion> regions;  ///< In order of instance.
  ByteTable ktx2;                       ///< Aligned to 16.
};
static_assert(sizeof(Header) == 28 && sizeof(LightmapRegion) == 32);

}  // namespace galley::lightmap_layout
