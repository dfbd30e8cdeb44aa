#pragma once

#include <array>
#include <cstdint>
#include <glm/vec3.hpp>

namespace galley::view {

/// As the pipelines for the navmesh and for collision shapes take it.
struct OverlayVertex {
  glm::vec3 point{};
  std::array<std::uint8_t, 4> color{};
};

}  // namespace galley::view
