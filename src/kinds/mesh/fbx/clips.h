// Turns takes into clips. Curves of Euler angles, tangents and pivots have no exact form in a track, so each
// node that moves is sampled at its keys and at every frame.
#pragma once

#include "kinds/mesh/fbx/nodes.h"
#include "kinds/mesh/fbx/shapes.h"
#include "kinds/mesh/import/source_model.h"

namespace galley::mesh::fbx {

/// Where a node of the file is in the model.
struct NodePlace {
  NodeIndex index{};
  std::optional<NodeIndex> outer;  ///< The node that holds `LocalTransform::outer`, if it needs one.
};

struct SampledTakes {
  std::vector<SourceClip> clips;  ///< There is one for each take that animates a node or a shape.
  std::vector<bool> is_animated;  ///< For each node, whether it has a track.
  std::vector<bool> is_sheared;   ///< For each node, whether it is sheared at any time.
};

/// `places` has an entry for each node, and `shapes` one for each morph target.
Result<SampledTakes> SampleTakes(const Document& document, std::span<const Take> takes,
                                 std::span<const Node> nodes, std::span<const NodePlace> places,
                                 std::span<const Shape* const> shapes);

}  // namespace galley::mesh::fbx
