// The model formats, and the one importer that serves them all.
#pragma once

#include <memory>

#include "kinds/mesh/import/model_reader.h"

namespace galley::mesh {

/// Returns an importer for each format.
std::vector<std::shared_ptr<const Importer>> MakeModelImporters();

/// Reads the context's source with `read`, and adds its skeleton and clips.
Status ImportModel(ModelReader read, ImportContext& context);

}  // namespace galley::mesh
