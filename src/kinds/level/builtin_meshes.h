// A level that places one of these has it as a sub-asset, so that it is cooked in the engine's layout like
// any other mesh. Its bytes are the same in every level, and so are stored once.
#pragma once

#include <algorithm>

#include "galley/importer.h"
#include "kinds/mesh/canonical.h"

namespace galley::level {

/// Each is a metre across, about the origin. The plane faces up.
inline constexpr std::array<std::string_view, 3> kBuiltinMeshes = {"cube", "sphere", "plane"};

inline bool IsBuiltinMesh(std::string_view name) {
  return std::ranges::count(kBuiltinMeshes, name) > 0;
}

/// Each of `names` is written as "builtin:cube". Also adds their material, if there are any.
void AddBuiltinMeshes(std::span<const std::string> names, ImportContext& context);

}  // namespace galley::level
