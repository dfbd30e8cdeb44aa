#pragma once

#include "formats/mesh_layout.h"
#include "kinds/mesh/cook/packed_surface.h"

namespace galley::mesh {

template <typename Record>
mesh_layout::Table<Record> AppendTable(ByteWriter& file, const std::vector<Record>& records) {
  const auto offset = static_cast<std::uint32_t>(file.Size());
  file.Append(BytesOf(records));
  file.AlignTo(4);
  return {offset, static_cast<std::uint32_t>(records.size())};
}

/// Writes a level's block, and returns its record but for where the block lies.
mesh_layout::Lod EncodeLevel(const CanonicalMesh& mesh, const Level& level, const VertexLayout& layout,
                             ByteWriter& block);

}  // namespace galley::mesh
