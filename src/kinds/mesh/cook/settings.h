#pragma once

#include <vector>

#include "galley/result.h"
#include "galley/settings.h"
#include "galley/space.h"
#include "kinds/mesh/cook/layout_text.h"

namespace galley::mesh {

struct LodSettings {
  std::size_t most_levels = 8;  ///< With the full mesh.
  double ratio = 0.5;           ///< Of each level's triangles to the last one's.
  double most_error = 0.1;      ///< As a share of the mesh's longest side.
  bool locks_borders = false;
};

struct MeshletSettings {
  std::size_t vertices = 64;
  std::size_t triangles = 124;
};

/// Each error is the most that quantising may move a value. Zero keeps floats as they are.
struct MeshSettings {
  double position_error = 0.0001;  ///< In metres, along each axis.
  double uv_error = 1.0 / 32768;   ///< An eighth of a texel at 4096.
  double normal_error = 0.5;       ///< In degrees, for tangents too.
  std::vector<WantedAttribute> attributes;
  Space space;
  LodSettings lods;
  std::optional<MeshletSettings> meshlets;
  bool has_lightmap_uvs = false;

  static std::vector<SettingSpec> Specs();
  static Result<MeshSettings> From(const Settings& chosen);

  const WantedAttribute* Find(VertexSemantic semantic) const;
};

}  // namespace galley::mesh
