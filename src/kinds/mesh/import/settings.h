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
  bool split = Flag("split", false, "Makes each part a mesh of its own as well.");
  Settings materials =
      Table("materials", SettingType::kText, {},
            "For each material slot that it names, the `.material` to use in place of the model's own.");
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
