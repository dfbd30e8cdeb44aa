// Readies skin weights and morph targets for a cook.
#pragma once

#include "galley/job.h"
#include "kinds/mesh/canonical.h"
#include "kinds/mesh/cook/settings.h"

namespace galley::mesh {

/// Keeps as many influences as the layout has room for, and reports what that loses. Rounds the weights
/// to what their format holds, in such a way that they still add up to one.
void FitWeights(CanonicalMesh& mesh, const MeshSettings& settings, JobContext& context);

/// Fills `morph_rows`. Vertices with equal deltas get the same row, so that they can weld.
void NumberMorphRows(Surface& surface);

}  // namespace galley::mesh
