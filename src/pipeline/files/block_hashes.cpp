#include "pipeline/files/block_hashes.h"

#include <algorithm>
#include <cassert>

#include "base/byte_io.h"
#include "base/running_hash.h"
#include "base/try.h"

namespace galley {
namespace {

constexpr std::uint64_t kHashedBlockSize = 256U << 10U;

Error ChangedWhileRead() {
  return {ErrorCode::kSystem, "keeps changing while it is being read", "cook again once it is saved"};
}

Result<BlockHashes> HashBlocksOnce(const Mount& mount, const VirtualPath& path, const FileInfo& info) {
  BlockHashes hashes{info};
  RunningHash whole;
  Bytes block;
  for (std::uint64_t offset = 0; offset < info.size.bytes; offset += kHashedBlockSize) {
    block.resize(std::min(kHashedBlockSize, info.size.bytes - offset));
    GALLEY_TRY(mount.ReadPart(path, offset, block));
    whole.Add(block);
    hashes.blocks.push_back(Hash::Of(block));
  }
  hashes.content = whole.Get();
  return hashes;
}

}  // namespace

Result<BlockHashes> HashInBlocks(const Mount& mount, const VirtualPath& path) {
  constexpr int kMostTries = 4;
  for (int tries = 0; tries < kMostTries; ++tries) {
    GALLEY_ASSIGN(const FileInfo info, mount.Stat(path, Links::kFollow));
    Result<BlockHashes> hashes = HashBlocksOnce(mount, path, info);
    // The other code means that the file has become shorter.
    if (hashes || hashes.GetError().code != ErrorCode::kInvalid) return hashes;
  }
  return ChangedWhileRead();
}

Status ReadHashedBlocks(const Mount& mount, const VirtualPath& path, const BlockHashes& hashes,
                        std::uint64_t offset, std::span<std::uint8_t> out) {
  assert(InBounds(offset, out.size(), hashes.info.size.bytes));
  Bytes block;
  while (!out.empty()) {
    const std::uint64_t skipped = offset % kHashedBlockSize;
    block.resize(std::min(kHashedBlockSize, hashes.info.size.bytes - (offset - skipped)));
    const Status read = mount.ReadPart(path, offset - skipped, block);
    if (!read && read.GetError().code == ErrorCode::kSystem) return read.GetError();
    if (!read || Hash::Of(block) != hashes.blocks[offset / kHashedBlockSize]) return ChangedWhileRead();
    const std::size_t count = std::min<std::size_t>(out.size(), block.size() - skipped);
    std::copy_n(&block[skipped], count, out.begin());
    out = out.subspan(count);
    offset += count;
  }
  return {};
}

}  // namespace galley
