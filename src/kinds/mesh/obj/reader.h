// Reads OBJ files, in the pipeline's own process.
#pragma once

#include "kinds/mesh/import/model_reader.h"

namespace galley::mesh::obj {

Result<ModelRig> ReadObj(ImportContext& context);

}  // namespace galley::mesh::obj
