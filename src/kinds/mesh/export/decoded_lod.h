// One level of a cooked mesh as plain floats, back in canonical space.
#pragma once

#include "kinds/mesh/canonical.h"

namespace galley::mesh {

struct DecodedLod {
  /// All the ranges' triangles, with whatever attributes the mesh has, and a dense entry for each morph
  /// target.
  Surface surface;
  std::vector<MeshRange> ranges;
  std::vector<JointBinding> bindings;
};

enum class Morphs : std::uint8_t { kLeftOut, kDecoded };

Result<DecodedLod> DecodeLod(const MeshView& mesh, std::uint32_t level, Morphs morphs);

}  // namespace galley::mesh
