// Works out which nodes the artist has hidden.
#pragma once

#include "kinds/mesh/fbx/nodes.h"

namespace galley::mesh::fbx {

inline constexpr std::string_view kVisibilityProperty = "Visibility";

/// Returns whether each node is hidden while no take plays.
std::vector<bool> FindHiddenNodes(const Document& document, std::span<const Node> nodes);

}  // namespace galley::mesh::fbx
