// The chain of levels of detail.
#pragma once

#include "kinds/mesh/cook/packed_surface.h"

namespace galley::mesh {

/// Returns the levels after `full`, finest first, all made by simplifying it.
std::vector<Level> GenerateLevels(const Level& full, const CanonicalMesh& mesh, const VertexLayout& layout,
                                  const LodSettings& settings, const Threads& threads);

/// `levels` hold the full mesh, and then the artist's levels of the mesh's `authored_parts`. This adds the
/// other parts to each, simplified to suit, and measures the errors.
void CompleteAuthoredLevels(std::span<Level> levels, const CanonicalMesh& mesh, const VertexLayout& layout,
                            const LodSettings& settings, const Threads& threads);

/// `MeshRange` promises that every level has the same pairs of part and material slot. So this gives a level
/// one triangle with no area for each pair that only other levels have, and sorts its surfaces by material.
/// A game that hides no part then draws once for each material.
void MatchRanges(std::span<Level> levels, const CanonicalMesh& mesh, const VertexLayout& layout);

}  // namespace galley::mesh
