// The settings of a model's import. The manual's tables, in docs/model-sources.md, are made from these
// declarations.
#pragma once

#include "geometry/engine_space.h"
#include "kinds/material/packing_setting.h"

namespace galley::mesh {

/// The settings that correct a file's unit and axes. A file of clips passes them on to its character's file.
struct SourceSpaceSettings : SettingFields {
  double scale =
      Number("scale", 1, {1e-9, 1e9}, "Multiplies the file's own unit: 0.001 suits an STL in millimetres.");
  Axis source_up = Choice(
      "source_up", Axis::kPlusY, kAxisNames,
      R"(Where the model's top points once the file's own axes are applied. Most PLY and STL need `"+z"`.)");
};

/// What a model's triangles become.
enum class MeshForms : std::uint8_t { kMerged, kDistinct, kBoth };

/// What the cook fits to a mesh that has no collision shapes of its own.
enum class WantedCollision : std::uint8_t { kNone, kBox, kHull, kHulls, kMesh };
inline constexpr std::array<std::string_view, 5> kCollisionNames = {"none", "box", "hull", "hulls", "mesh"};

struct CollisionSettings : SettingFields {
  std::optional<WantedCollision> wanted = Choice<WantedCollision>(
      "collision", Unset{"only the source's own shapes"}, kCollisionNames,
      R"(What to make for each mesh that has no shapes of its own. `"none"` also drops the source's.)");
  Settings by_mesh = Table("collision_of", SettingType::kText, {},
                           "For each mesh sub-asset that it names, a value in place of that of `collision`.");
  std::uint32_t most_hulls = Integer<std::uint32_t>("collision_hulls", 16, {1, 256},
                                                    R"(The most hulls that `"hulls"` makes of one mesh.)");
  std::uint32_t most_vertices = Integer<std::uint32_t>(
      "collision_vertices", 32, {8, 255}, "The most vertices of each hull that the artist did not model.");
  Settings surfaces = Table("surfaces", SettingType::kText, {},
                            "For each material that it names, what collision shapes say that it is made of.");
};

/// The settings of every model format.
struct ModelSettings : SettingFields {
  SourceSpaceSettings space = Group<SourceSpaceSettings>();
  bool srgb_vertex_colors =
      Flag("srgb_vertex_colors", false,
           "Makes vertex colours linear. Blender writes sRGB to every format but glTF, and no file says so. "
           "Leave it off for masks.");
  bool include_hidden = Flag("include_hidden", false,
                             "Includes the objects that the artist has hidden. In a `.blend`, that is in the "
                             "viewport or in renders.");
  std::optional<MeshForms> forms = Choice<MeshForms>(
      "meshes", Unset{R"(`"merged"`, unless that would be huge)"}, {"merged", "distinct", "both"},
      "Makes one mesh of the whole model, or each distinct mesh once and about its own origin, or both.");
  bool split = Flag("split", false, "Makes each part a mesh of its own as well.");
  Settings materials =
      Table("materials", SettingType::kText, {},
            "For each material slot that it names, the `.material` to use in place of the model's own.");
  CollisionSettings collision = Group<CollisionSettings>();
  PackingSetting packing = Group<PackingSetting>();
  std::optional<std::string> skeleton = Text("skeleton", Unset{"the file's own skeleton"},
                                             "The path of the model whose skeleton this file's clips drive.");
};

struct BlenderSettings : SettingFields {
  static constexpr std::string_view kCookBesideExport = "cook_beside_export";

  bool apply_modifiers = Flag(
      "apply_modifiers", true,
      "Applies every modifier but armatures, and makes real what geometry nodes and particles instance. An "
      "object that has one applied loses its shape keys, with a warning.");
  bool cook_beside_export =
      Flag(kCookBesideExport, false,
           "Without this, `hut.blend` is skipped, with a note, while `hut.glb` or another "
           "model of that name is beside it.");
};

}  // namespace galley::mesh
