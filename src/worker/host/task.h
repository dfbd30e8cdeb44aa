#pragma once

#include <memory>

#include "galley/importer.h"

namespace galley {

/// The context reads no files.
using TaskFunction = std::function<Result<Bytes>(ByteSpan input, ImportContext& context)>;

/// What answers `CookContext::RunInWorker` for the cooker with the same name and version as `info`.
std::unique_ptr<Importer> MakeWorkerTask(StepInfo info, TaskFunction function);

}  // namespace galley
