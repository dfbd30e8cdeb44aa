#pragma once

#include "galley/job.h"
#include "kinds/mesh/canonical.h"
#include "kinds/mesh/cook/settings.h"

namespace galley::mesh {

Result<Bytes> CookMesh(CanonicalMesh mesh, MeshSettings settings, JobContext& context);

}  // namespace galley::mesh
