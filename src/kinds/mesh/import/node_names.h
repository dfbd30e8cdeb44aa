// What the conventions of Unreal, Unity and Godot say with a node's name.
#pragma once

#include <optional>
#include <string_view>

#include "kinds/collision/canonical.h"

namespace galley::mesh {

/// Its views point into the name.
struct NodeName {
  /// The name without any of the marks below. For `UCX_Crate_01`, that is "Crate_01".
  std::string_view stem;
  std::string_view original;           ///< The name without what Blender adds to a copy or an instance.
  std::string_view copy;               ///< What Blender adds to the name of a copy, such as ".001".
  std::optional<std::uint32_t> level;  ///< The number in `_LOD2`.
  std::optional<collision::Fit> fit;

  /// The stem is the name of the mesh that the shape is for, perhaps with a number.
  bool names_owner = false;
  bool is_drawn = true;

  static NodeName Parse(std::string_view name);
};

/// Returns "Crate" for "Crate_01", and any other name as it is.
std::string_view WithoutNumber(std::string_view stem);

}  // namespace galley::mesh
