#pragma once

#include "kinds/mesh/canonical.h"

namespace galley::mesh {

/// Triangles of one surface, laid flat without overlap.
struct Chart {
  std::vector<std::uint32_t> triangles;
  Vector across;  ///< The directions of U and V. The chart is no taller than it is wide.
  Vector down;
  std::array<double, 2> low{};
  std::array<double, 2> size{};

  /// In metres, from its corner.
  std::array<double, 2> PlaceOf(const Float3& position) const {
    return {Dot(Widen(position), across) - low[0], Dot(Widen(position), down) - low[1]};
  }
};

std::vector<Chart> CutIntoCharts(const Surface& surface);

/// Whether any two triangles share more than an edge. Three corners each, with Z zero.
bool AnyOverlap(std::span<const Float3> corners);

}  // namespace galley::mesh
