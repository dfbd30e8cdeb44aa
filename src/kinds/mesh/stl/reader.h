// Reads STL files, in the pipeline's own process.
#pragma once

#include "kinds/mesh/import/model_reader.h"

namespace galley::mesh::stl {

Result<ModelRig> ReadStl(ImportContext& context);

}  // namespace galley::mesh::stl
