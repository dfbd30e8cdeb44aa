// A quick builder of meshlets, for large levels. A meshlet starts at the first triangle that none has yet,
// and spreads outward from it vertex by vertex, so it comes out round without any distance being measured.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "kinds/mesh/cook/settings.h"

namespace galley::mesh {

struct MeshletSize {
  std::uint32_t indices = 0;
  std::uint32_t vertices = 0;
};

/// Reorders triangles that are sorted in space, so that each meshlet is a run of them.
std::vector<MeshletSize> GrowMeshlets(std::span<std::uint32_t> indices, std::size_t vertex_count,
                                      const MeshletSettings& settings);

}  // namespace galley::mesh
