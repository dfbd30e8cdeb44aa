// The chain of levels of detail.
//
// All surfaces are simplified as one mesh. Each has vertices of its own, so a border between materials or
// parts is a seam like one in the UVs: its vertices only move along it, and on both sides together.
#pragma once

#include "kinds/mesh/cook/packed_surface.h"

namespace galley::mesh {

/// Points of the full mesh, that coarser levels are measured by: its vertices, or in a large one an even
/// share of them.
std::vector<Float3> Landmarks(const Level& full, const VertexLayout& layout);

/// The level after `finer`, with at least one triangle of each surface. Nothing where it would be too like
/// `finer`, or stray too far. `mesh` gives the morph targets.
std::optional<Level> Simplify(const Level& finer, std::span<const Float3> landmarks,
                              const CanonicalMesh& mesh, const VertexLayout& layout,
                              const LodSettings& settings);

}  // namespace galley::mesh
