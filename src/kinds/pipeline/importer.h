#pragma once

#include <memory>

#include "galley/importer.h"

namespace galley::pipeline_kind {

std::unique_ptr<Importer> MakePipelineImporter();

}  // namespace galley::pipeline_kind
