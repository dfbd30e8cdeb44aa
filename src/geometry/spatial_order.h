#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "geometry/vectors.h"

namespace galley {

/// Returns the triangles' numbers in their order along a Z-shaped curve through space, so that any run of
/// them lies close together. The curve has 256 steps a side, and triangles within one step keep their order.
std::vector<std::uint32_t> SpatialOrder(std::span<const Float3> positions,
                                        std::span<const std::uint32_t> indices);

}  // namespace galley
