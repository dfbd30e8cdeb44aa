// Finds the nodes of a model that are levels of detail of one object.
#pragma once

#include "kinds/mesh/import/omissions.h"
#include "kinds/mesh/import/source_model.h"

namespace galley::mesh {

/// Sets `detail` on the nodes whose names end in `_LOD0`, `_LOD1` and so on, and on the descendants of every
/// level. An object's levels are hidden only if all of them are. A level that the artist has put beside the
/// finest one, to compare them, is moved onto it.
void FindLevelsOfDetail(SourceModel& model, Omissions& omissions);

}  // namespace galley::mesh
