#pragma once

#include "galley/result.h"
#include "kinds/mesh/import/source_model.h"

namespace galley::mesh {

/// The index of the collision surface of a shape that has no material.
inline constexpr std::uint32_t kNoSurface = 0xffffffff;

/// Returns a piece for each collider of the model, and for each instance of one. `worlds` takes each node's
/// space to the mesh's, and `part_of` has each node's part, or that of its nearest ancestor.
Result<std::vector<collision::Piece>> PiecesOf(const SourceModel& model, std::span<const Affine> worlds,
                                               std::span<const std::optional<std::uint32_t>> part_of);

/// Adds a surface's triangles to a piece.
void AddTriangles(const Surface& surface, std::uint32_t collision_surface, collision::Piece& piece);

}  // namespace galley::mesh
