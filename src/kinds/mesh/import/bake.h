// From a source's own triangles and space to canonical ones.
#pragma once

#include <cstdint>

#include <vector>

#include "galley/result.h"
#include "geometry/affine.h"
#include "kinds/mesh/canonical.h"

namespace galley::mesh {

/// Drops triangles that repeat an index and renumbers the rest from zero. Returns the old index of each new
/// one, in rising order. Time and memory follow the number of indices, however large they are.
std::vector<std::uint32_t> KeepUsedVertices(std::vector<std::uint32_t>& indices);

/// The same, but it drops nothing.
std::vector<std::uint32_t> RenumberVertices(std::vector<std::uint32_t>& indices);

/// Moves a surface into the model's space, keeping its faces outward under a mirror. Fails if a position is
/// not finite.
Status BakeTransform(Surface& surface, const Affine& transform);

/// The same for a transform that only swaps and negates axes, which is exact.
void SwapAxes(Surface& surface, const Affine& transform);

void FlipTriangles(std::span<std::uint32_t> indices);

}  // namespace galley::mesh
