// Makes the assets of a model whose objects are placed one by one.
#pragma once

#include "kinds/mesh/import/mesh_assets.h"

namespace galley::mesh {

/// Adds each distinct mesh once, about its own origin, and returns where the objects stand. Hidden nodes give
/// no object unless `includes_hidden` is set.
Result<placements::Placements> AddSceneAssets(const SourceModel& model, bool includes_hidden,
                                              MeshAssets& assets, ImportContext& context,
                                              Omissions& omissions);

}  // namespace galley::mesh
