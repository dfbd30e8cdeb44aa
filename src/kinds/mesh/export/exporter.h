#pragma once

#include <memory>

#include "steps/exporter.h"

namespace galley::mesh {

/// Exports `.glb`: one node with no transform, plain float attributes, and a primitive for each material
/// slot.
std::unique_ptr<Exporter> MakeExporter();

}  // namespace galley::mesh
