// Reads PLY files, in the pipeline's own process.
#pragma once

#include "kinds/mesh/import/model_reader.h"

namespace galley::mesh::ply {

Result<ModelRig> ReadPly(ImportContext& context);

}  // namespace galley::mesh::ply
