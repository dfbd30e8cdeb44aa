#pragma once

#include <memory>

#include "galley/exporter.h"

namespace galley::collision {

std::shared_ptr<const Exporter> MakeExporter();

}  // namespace galley::collision
