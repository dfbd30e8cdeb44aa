// A transfer is one change in what an asset has in memory. It is the unit of work that the streamer gives to
// the loader's threads.
#pragma once

#include <atomic>
#include <mutex>

#include "galley/runtime_hooks.h"
#include "runtime/list.h"
#include "runtime/mount_table.h"

namespace galley::runtime {

struct Pool;
struct Version;

/// Counts calls of Update.
using Frame = std::uint64_t;

/// An asset as one stack of layers lists it.
struct Listing : ListedAsset {
  Layers layers;
};

/// One slice in memory, or one upload.
struct Block {
  Pool* pool = nullptr;
  ByteSize size;  ///< What it takes of its pool.
  const std::uint8_t* bytes = nullptr;
  std::uint8_t* owned = nullptr;  ///< Null if the bytes are in a pak's mapping.
  UploadId upload = UploadId::kNone;
  bool is_leaving = false;
  Frame last_use = 0;
  Link<Block> link;

  ByteSpan View() const { return {bytes, static_cast<std::size_t>(size.bytes)}; }
};
using BlockList = List<Block, &Block::link>;

/// The first `count` slices of an asset, and what the uploader made of them.
struct Residency {
  std::array<Block*, kMaxSlices> slices{};
  std::uint32_t count = 0;
  Block* upload = nullptr;

  SlicedBytes Bytes(const ManifestAsset& asset) const {
    SlicedBytes bytes(asset.size);
    for (std::uint32_t i = 0; i < count; ++i) bytes.Append(slices[i]->View());
    return bytes;
  }
  UploadId Upload() const { return upload != nullptr ? upload->upload : UploadId::kNone; }
};

struct Transfer {
  // The streamer sets these before it sends the transfer.
  Listing listing;
  Residency target;

  /// How many of the slices of `target` are in memory already. The rest are to be read.
  std::uint32_t kept = 0;

  UploadId previous = UploadId::kNone;

  // These belong to the workers, which share a large transfer among them by ranges of its bytes.
  std::uint64_t unclaimed = 0;  ///< Where the next range starts. Guarded by the loader.
  std::atomic<std::uint64_t> unfinished = 0;
  std::mutex mutex;  ///< Guards the next two.
  bool has_memory = false;
  std::shared_ptr<const Error> error;
  std::atomic<bool> is_abandoned = false;  ///< It failed or was cancelled, so there is no point in going on.

  // The core's lock guards these.
  Pool* pool = nullptr;
  Version* version = nullptr;  ///< Null once it is cancelled.
  Residency inherited;  ///< What a cancelled transfer's version had, which workers may still be reading.
  Link<Transfer> link;

  std::uint64_t Begin() const { return listing.asset.SizeOfFirst(kept).bytes; }
  std::uint64_t End() const { return listing.asset.SizeOfFirst(target.count).bytes; }
};
using TransferList = List<Transfer, &Transfer::link>;

}  // namespace galley::runtime
