// Moves surfaces from one space to another.
#pragma once

#include <cstdint>
#include <span>

#include "galley/result.h"
#include "geometry/affine.h"
#include "kinds/mesh/canonical.h"

namespace galley::mesh {

/// Moves a surface into the model's space, keeping its faces outward under a mirror. Fails if a position is
/// not finite.
Status BakeTransform(Surface& surface, const Affine& transform);

/// The same for a transform that only swaps and negates axes, which is exact.
void SwapAxes(Surface& surface, const Affine& transform);

void FlipTriangles(std::span<std::uint32_t> indices);

}  // namespace galley::mesh
