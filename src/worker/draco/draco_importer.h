#pragma once

#include <memory>

#include "galley/importer.h"

namespace galley {

/// The glTF importer, with a decoder for KHR_draco_mesh_compression.
std::unique_ptr<Importer> MakeDracoImporter();

}  // namespace galley
