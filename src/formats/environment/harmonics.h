#pragma once

#include <array>

namespace galley {

/// The terms of EnvironmentView::Harmonics for a direction of unit length.
template <typename Number>
constexpr std::array<Number, 9> HarmonicTerms(Number x, Number y, Number z) {
  return {1, y, z, x, x * y, y * z, 3 * z * z - 1, x * z, x * x - y * y};
}

}  // namespace galley
