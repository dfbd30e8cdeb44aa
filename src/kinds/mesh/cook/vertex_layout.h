// Chooses each attribute's format.
//
// Positions and UVs snap to a grid through the origin whose step is a power of two. The step comes from the
// allowed error and not from the mesh's bounds, so two kit pieces round a shared edge to the same place, and
// decoding is exact. A mesh that spans more steps than 16 bits hold keeps floats, on the same grid.
#pragma once

#include <cstdint>
#include <vector>

#include "galley/mesh_view.h"
#include "kinds/mesh/canonical.h"
#include "kinds/mesh/cook/settings.h"

namespace galley::mesh {

struct Grid {
  double step = 0;  ///< Zero leaves values as they are.

  /// Halves round up on both sides of zero, so moving a piece by whole steps does not change its shape.
  float Snap(float value) const {
    return step == 0 ? value : static_cast<float>(std::floor(value / step + 0.5) * step);
  }
};

struct LaidOutAttribute {
  VertexAttribute stored;
  Grid grid;
};

/// One interleaved stream. Positions come first.
struct VertexLayout {
  std::vector<LaidOutAttribute> attributes;
  std::uint32_t stride = 0;
};

VertexLayout ChooseLayout(const CanonicalMesh& mesh, const MeshSettings& settings);

}  // namespace galley::mesh
