// Reads a file that is too large to hold in memory, while other programs may change it.
//
// One pass hashes the whole file, and each block of it. Any later read is checked against the hashes of its
// blocks. So a job gets the content that the file's hash names, or an error, whatever the time stamps say.
#pragma once

#include <vector>

#include "base/hash.h"
#include "vfs/mount.h"

namespace galley {

/// A file of up to this size is read whole, which is quicker.
inline constexpr ByteSize kLargestWholeRead = Mebibytes(4);

struct BlockHashes {
  FileInfo info;  ///< From just before the file was read.
  Hash content;   ///< The hash of the whole file.
  std::vector<Hash> blocks;
};

Result<BlockHashes> HashInBlocks(const Mount& mount, const VirtualPath& path);

/// Fills `out` from `offset`, with the bytes that `hashes` were made from. The range must lie within the
/// file. If the file no longer has those bytes, the error is `ErrorCode::kSystem`.
Status ReadHashedBlocks(const Mount& mount, const VirtualPath& path, const BlockHashes& hashes,
                        std::uint64_t offset, std::span<std::uint8_t> out);

}  // namespace galley
