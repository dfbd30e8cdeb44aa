// Reads Collada 1.4 and 1.5 files.
#pragma once

#include "kinds/mesh/import/model_reader.h"

namespace galley::mesh::collada {

Result<ModelRig> ReadCollada(ImportContext& context);

}  // namespace galley::mesh::collada
