#pragma once

#include <memory>

#include "galley/importer.h"

namespace galley {

using TaskFunction = Result<Bytes> (*)(ByteSpan input, JobContext& context);

/// What answers `CookContext::RunInWorker` for the cooker with the same name and version as `info`.
std::unique_ptr<Importer> MakeWorkerTask(StepInfo info, TaskFunction function);

}  // namespace galley
