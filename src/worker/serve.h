// The host of worker tasks. It is the whole of galley-worker apart from the tasks, which belong to the kinds,
// and it is also linked into a studio's program, which serves its own modules' tasks.
#pragma once

#include <optional>
#include <span>

#include "galley/job.h"

namespace galley {

/// If the arguments say that this process was started as a worker, runs its parent's jobs until the parent
/// goes, and returns the exit code. steps/worker_protocol.h describes the messages.
std::optional<int> ServeTasks(int argc, const char* const* argv, std::span<const WorkerTask> tasks);

/// True once this program has called ServeTasks, so that it is safe to start it again as a worker.
bool CanThisProgramServe();

}  // namespace galley
