// Lets the runtime read a pak through a game's own reader as it reads a file.
#pragma once

#include "galley/mounts.h"
#include "platform/file_reads.h"

namespace galley::runtime {

/// The file cannot be mapped. It never asks `reader` for bytes beyond its size.
std::unique_ptr<ReadableFile> FileOfReader(std::shared_ptr<const PakReader> reader);

}  // namespace galley::runtime
