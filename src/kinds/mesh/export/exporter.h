#pragma once

#include <memory>

#include "galley/exporter.h"

namespace galley::mesh {

/// Exports `.glb`: see ExportGlb.
std::unique_ptr<Exporter> MakeExporter();

}  // namespace galley::mesh
