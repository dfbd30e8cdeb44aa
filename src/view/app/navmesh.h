#pragma once

#include "view/app/snapshot.h"

namespace galley::view {

/// As overlay.pipeline takes it.
struct OverlayVertex {
  glm::vec3 point{};
  std::array<std::uint8_t, 4> color{};
};

/// Three vertices for each triangle. Neighbouring polygons differ in shade.
std::vector<OverlayVertex> NavMeshTriangles(const NavMeshView& navmesh, const glm::mat4& from_engine);

}  // namespace galley::view
