#pragma once

#include <memory>

#include "galley/exporter.h"

namespace galley {

/// Exports `.json`: the same object that it gives to `galley info`.
std::unique_ptr<Exporter> MakeMaterialExporter();

}  // namespace galley
