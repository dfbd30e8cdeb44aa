// Reads a `morph`, whose targets are whole meshes with the same points as their base.
#pragma once

#include "kinds/mesh/worker/collada/geometry.h"

namespace galley::mesh::collada {

struct Morph {
  struct Target {
    std::string_view name;
    const Geometry* geometry = nullptr;  ///< It has as many points as the base.
    float weight = 0;
  };

  std::vector<Target> targets;
  Element weights;           ///< The source of the weights, which animations refer to.
  bool is_relative = false;  ///< The targets hold offsets, and not positions.
};

Result<Morph> ReadMorph(Document& document, Element morph, const Geometry& base, Geometries& geometries);

/// Returns what each target adds to the vertices of one primitive of `base`. They are numbered from
/// `first_target` on.
std::vector<MorphDeltas> DeltasOf(const Morph& morph, const Geometry& base, std::size_t primitive,
                                  std::uint32_t first_target);

}  // namespace galley::mesh::collada
