// Samples a file's channels into clips: one for each `animation_clip`, or one for all.
#pragma once

#include "kinds/mesh/worker/collada/channels.h"

namespace galley::mesh::collada {

/// The morph targets that one node gets from a morph.
struct MorphUse {
  Element weights;
  std::uint32_t first_target = 0;
  std::size_t count = 0;
};

/// The nodes of the model must be those of `scene`, in the same order.
Status AddClips(Document& document, const Scene& scene, std::span<const Channel> channels,
                std::span<const MorphUse> morphs);

}  // namespace galley::mesh::collada
