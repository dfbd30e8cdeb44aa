// Private copies of files. Touching a mapping after its file was truncated ends the process, and a mapping
// shows whatever is later written to the file. A snapshot has neither fault.
#pragma once

#include "platform/file_reads.h"

namespace galley {

/// Copies the first `size` bytes of `file` into memory that starts at a page boundary.
Result<std::unique_ptr<Mapping>> SnapshotStart(const ReadableFile& file, ByteSize size);

/// Copies a whole file into memory that starts at a page boundary.
Result<std::unique_ptr<Mapping>> SnapshotFile(const DiskPath& path);

}  // namespace galley
