#pragma once

#include <algorithm>
#include <array>
#include <limits>

namespace galley::mesh {

/// A box that grows around points. It starts empty.
template <std::size_t Size>
struct GrowingBox {
  std::array<float, Size> min;
  std::array<float, Size> max;

  GrowingBox() {
    min.fill(std::numeric_limits<float>::infinity());
    max.fill(-std::numeric_limits<float>::infinity());
  }

  bool IsEmpty() const { return min[0] > max[0]; }

  void Include(const std::array<float, Size>& point) {
    for (std::size_t i = 0; i < Size; ++i) {
      min[i] = std::min(min[i], point[i]);
      max[i] = std::max(max[i], point[i]);
    }
  }

  void Include(const GrowingBox& other) {
    if (other.IsEmpty()) return;
    Include(other.min);
    Include(other.max);
  }
};

}  // namespace galley::mesh
