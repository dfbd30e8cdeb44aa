#pragma once

#include "pipeline/jobs/worker_pool.h"

namespace galley {

/// See `CookContext::RunInWorker`. The worker takes the task for an import whose one product is the result.
Result<Bytes> RunWorkerTask(WorkerPool& workers, const JobLimits& limits, std::string_view task,
                            std::uint32_t version, ByteSpan input, JobContext& job);

}  // namespace galley
