// The settings of a mesh's cook. The manual's table, in docs/models.md, is made from these declarations.
#pragma once

#include <vector>

#include "formats/mesh/mesh_layout.h"
#include "galley/result.h"
#include "galley/setting_fields.h"
#include "galley/space.h"
#include "kinds/mesh/cook/layout_text.h"
#include "kinds/mesh/unwrap/lightmap_uvs.h"

namespace galley::mesh {

inline constexpr double kDefaultPositionError = 0.0001;

struct LodSettings : SettingFields {
  std::size_t most_levels = Integer<std::size_t>("lods", kMaxSlices, {1, kMaxSlices},
                                                 "The most levels of detail, counting the full mesh.");
  double ratio = Number("lod_ratio", 0.5, {0.05, 0.9},
                        "The share of its triangles that each level passes on to the next.");
  double most_error =
      Number("lod_error", 0.1, {0, 1}, "The most error of any level, as a share of the mesh's longest side.");
  bool locks_borders = Flag("lock_borders", false,
                            "Keeps open edges as they are at every level, for terrain tiles and kit pieces.");
};

struct MeshletSettings : SettingFields {
  bool is_enabled = Flag("meshlets", true, "Whether each level of detail has meshlets.");
  std::size_t vertices = Integer<std::size_t>("meshlet_vertices", 64, {3, mesh_layout::kMaxMeshletVertices},
                                              "The most vertices in one meshlet.");
  std::size_t triangles =
      Integer<std::size_t>("meshlet_triangles", 124, {4, 512}, "The most triangles in one meshlet.");
};

struct MeshSettings : SettingFields {
  std::string layout_text = Text("vertex_layout", "position normal tangent uv0? uv1? color? joints? weights?",
                                 "The attributes of a vertex, with their formats and streams.");
  double position_error =
      Number("position_error", kDefaultPositionError, {0, 1},
             "The most that quantising may move a position along an axis, in metres. 0 keeps exact floats.");
  double uv_error =
      Number("uv_error", 1.0 / 32768, {0, 1},
             "The most that quantising may move a UV. The default is an eighth of a texel at 4096.");
  double normal_error =
      Number("normal_error", 0.5, {0, 90},
             "The most that a normal or tangent may turn, in degrees. It takes 8 bits from 0.4, "
             "16 bits from 0.002, and floats below that.");
  LodSettings lods = Group<LodSettings>();
  bool has_lightmap_uvs = Flag(kLightmapUvs, Unset{"`false`, unless a level lightmaps the mesh"},
                               "Keeps the source's `uv1` if it lies in the unit square and nowhere overlaps. "
                               "Otherwise it unwraps the "
                               "mesh into nearly flat charts, two texels apart.")
                              .value_or(false);
  MeshletSettings meshlets = Group<MeshletSettings>();

  // From fills these in.
  std::vector<WantedAttribute> attributes;
  Space space;

  /// Reads a job's settings, with its SpaceSettings. Fails if the layout or the space is not valid.
  static Result<MeshSettings> From(const Settings& chosen);

  const WantedAttribute* Find(VertexSemantic semantic) const;
};

}  // namespace galley::mesh
