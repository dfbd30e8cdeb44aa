// Finds the nodes of a model that are collision shapes, and the meshes that they are for.
#pragma once

#include "kinds/mesh/import/omissions.h"
#include "kinds/mesh/import/source_model.h"

namespace galley::mesh {

/// Sets `collider` on the nodes whose names ask for one, and finds the owner of each that is not drawn.
/// Artists hide such nodes, so one with an owner is hidden only if the owner is.
void FindColliders(SourceModel& model, Omissions& omissions);

/// Fills `collider_surfaces`, and takes the nodes that are only colliders out of the surfaces and the parts.
void SetCollidersApart(SourceModel& model);

}  // namespace galley::mesh
