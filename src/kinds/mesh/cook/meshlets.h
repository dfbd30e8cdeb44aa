#pragma once

#include "kinds/mesh/cook/packed_surface.h"

namespace galley::mesh {

enum class LevelSize : std::uint8_t {
  kSmall,
  kLarge  ///< See `kLargeLevel`.
};

/// Reorders the triangles for a GPU's vertex cache, and if meshlets are on, so that each meshlet is a run of
/// them. They must face outward by the right-hand rule.
void OrderTriangles(PackedSurface& surface, LevelSize size, const MeshletSettings& settings,
                    const Threads& threads);

/// Describes the meshlet of these triangles, but for its first index and its vertices.
Meshlet DescribeMeshlet(std::span<const std::uint32_t> indices, std::span<const Float3> positions);

}  // namespace galley::mesh
