#pragma once

#include "kinds/mesh/canonical.h"

namespace galley::mesh {

/// Gives each authored level a UV set 1 that reads the full mesh's lightmap. The full mesh must have its own
/// set already. A surface keeps the artist's set if that agrees with the full mesh's. Otherwise each triangle
/// takes the chart of the full mesh that lies nearest to it, and each corner the nearest place in that chart.
/// Returns whether a set that the artist made was replaced.
bool TransferLightmapUvs(CanonicalMesh& mesh);

}  // namespace galley::mesh
