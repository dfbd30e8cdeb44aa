// What the reader needs of Draco. It is a parser that we do not control, so only galley-worker links it.
#pragma once

#include <cstdint>
#include <map>
#include <string_view>
#include <vector>

#include "galley/bytes.h"
#include "galley/result.h"

namespace galley::mesh::gltf {

inline constexpr std::string_view kDraco = "KHR_draco_mesh_compression";

/// One element for each vertex, tightly packed.
struct DracoValues {
  std::uint32_t component_type = 0;  ///< glTF's number for it, or zero if glTF has none.
  std::size_t components = 0;
  Bytes bytes;
};

struct DracoMesh {
  std::vector<std::uint32_t> indices;  ///< A triangle list, not yet checked against the vertices.
  std::map<std::uint64_t, DracoValues> attributes;  ///< By their ids.
};

using DracoDecoder = Result<DracoMesh> (*)(ByteSpan compressed);

}  // namespace galley::mesh::gltf
