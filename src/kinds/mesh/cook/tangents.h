// Tangents in the space that normal maps are baked in, Mikkelsen's MikkTSpace. Around each point that has
// one position, normal and UV, triangles that share an edge and are mirrored alike form a fan. A fan's
// tangent is the mean of its triangles' directions of rising U, weighted by their angles at the point.
#pragma once

#include "kinds/mesh/canonical.h"
#include "kinds/mesh/cook/threads.h"

namespace galley::mesh {

/// Leaves a unit tangent at every vertex, keeping those that the source gave. A vertex that several fans
/// share is split. Needs complete normals.
void CompleteTangents(Surface& surface, const Threads& threads = {});

}  // namespace galley::mesh
