// Turns takes into clips. Curves of Euler angles, tangents and pivots have no exact form in a track, so each
// node that moves is sampled at its keys and at every frame.
#pragma once

#include "kinds/mesh/import/model_builder.h"
#include "kinds/mesh/worker/assimp/fbx/nodes.h"
#include "kinds/mesh/worker/assimp/fbx/shapes.h"

namespace galley::fbx {

struct Takes {
  std::vector<mesh::SourceClip> clips;  ///< A track's target is an index into the nodes, or the shapes.
  std::vector<bool> animated;           ///< For each node, whether it has a track.
};

/// A take that animates none of them gives no clip. Warns through `model` of what it cannot keep.
Result<Takes> ReadTakes(const Document& document, std::span<const Node> nodes, std::span<const Shape> shapes,
                        mesh::ModelBuilder& model);

void WarnOfShear(const Node& node, mesh::ModelBuilder& model);

}  // namespace galley::fbx
