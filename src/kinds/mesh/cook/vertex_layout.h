// Chooses each attribute's format.
//
// Positions and UVs snap to a grid through the origin whose step is a power of two. The step comes from the
// allowed error and not from the mesh's bounds, so two kit pieces round a shared edge to the same place, and
// decoding is exact. A mesh that spans more steps than 16 bits hold keeps floats, on the same grid.
#pragma once

#include <cstdint>
#include <vector>

#include "galley/job.h"
#include "galley/mesh_view.h"
#include "kinds/mesh/canonical.h"
#include "kinds/mesh/cook/settings.h"

namespace galley::mesh {

struct Grid {
  double step = 0;  ///< Zero leaves values as they are.

  /// Halves round up on both sides of zero, so moving a piece by whole steps does not change its shape.
  float Snap(float value) const {
    // Adding this leaves no bits for a fraction. It is quicker than std::floor where that is no instruction.
    constexpr double kWhole = 0x1.8p52;
    const double steps = value * (1 / step);
    if (!(std::abs(steps) < 0x1p50)) return value;
    const double nearest = steps + kWhole - kWhole;
    return static_cast<float>((steps - nearest == 0.5 ? nearest + 1 : nearest) * step);
  }
};

struct LaidOutAttribute {
  VertexAttribute stored;
  Grid grid;
  std::uint32_t place = 0;  ///< Within a whole vertex.
};

/// While it is cooked, a vertex is whole: its part of each stream in turn, and then any morph row.
struct VertexLayout {
  std::vector<LaidOutAttribute> attributes;
  std::vector<std::uint32_t> strides;
  std::optional<std::uint32_t> morph_row_place;
  std::uint32_t whole_size = 0;
  Grid morph_positions;
  Grid morph_directions;

  const LaidOutAttribute* Find(VertexSemantic semantic) const;
};

/// Whether any surface has values for it.
bool HasAttribute(const CanonicalMesh& mesh, VertexSemantic semantic);

/// Of the attributes that are wanted, which have no optional one left among them. Warns where a chosen format
/// cannot keep within the error.
Result<VertexLayout> ChooseLayout(const CanonicalMesh& mesh, const MeshSettings& settings,
                                  JobContext& context);

}  // namespace galley::mesh
