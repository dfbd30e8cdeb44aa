#pragma once

#include <memory>
#include <span>

#include "galley/importer.h"

namespace galley {

/// The whole of a worker process: runs the parent's import jobs until it goes, and returns the exit code.
/// The one argument is the memory limit in bytes. steps/worker_protocol.h has the messages.
int ServeImports(int argc, const char* const* argv, std::span<const std::unique_ptr<Importer>> importers);

}  // namespace galley
