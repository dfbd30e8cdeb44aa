// Finds what each `channel` of a file's animations drives.
#pragma once

#include "kinds/mesh/worker/collada/curve.h"
#include "kinds/mesh/worker/collada/nodes.h"

namespace galley::mesh::collada {

/// A curve, and the numbers that it sets: some of a transform step's, or some of a morph's weights.
struct Channel {
  Element element;
  Element target;                   ///< A `node` of the scene, or the `source` of a morph's weights.
  std::optional<std::size_t> step;  ///< Which of the node's steps it sets. A morph has none.
  std::size_t first = 0;            ///< The first number that it sets.
  Curve curve;                      ///< It has a key.
};

/// Reports each channel that drives anything else, but for cameras and lights.
Result<std::vector<Channel>> ReadChannels(Document& document, const Scene& scene);

}  // namespace galley::mesh::collada
