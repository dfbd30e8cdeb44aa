// Works out which nodes the artist has hidden.
#pragma once

#include "kinds/mesh/fbx/nodes.h"

namespace galley::mesh::fbx {

inline constexpr std::string_view kVisibilityProperty = "Visibility";

/// Returns whether each node is hidden. One whose visibility changes in a take is not, since it shows at
/// times.
std::vector<bool> FindHiddenNodes(const Document& document, std::span<const Node> nodes,
                                  std::span<const Take> takes);

}  // namespace galley::mesh::fbx
