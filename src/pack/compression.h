// Cuts an asset's cooked bytes into chunks, and compresses each of them.
#pragma once

#include "base/thread_pool.h"
#include "formats/pak_chunks.h"

namespace galley {

struct Compression {
  PakCodec codec = PakCodec::kBlocks;
  int level = 9;
};

/// A rectangle or a run of a grid's blocks, or a run of other bytes.
struct ChunkCut {
  ChunkPlace place;  ///< Only its geometry is set.
  bool joins_band = false;
  const BlockGrid* grid = nullptr;
};

/// Cuts `size` bytes into chunks, none of which crosses one of `ends`. The result points into `grids`.
std::vector<ChunkCut> CutIntoChunks(ByteSize size, std::vector<ByteSize> ends,
                                    std::span<const BlockGrid> grids);

/// Returns the rows of one chunk, one after another.
Bytes RowsOf(ByteSpan content, const ChunkPlace& place);

/// An asset as a pak is to store it. The offsets of its chunks count from the start of `bytes`.
struct CompressedContent {
  PakCodec codec = PakCodec::kRaw;
  std::vector<PakChunk> chunks;
  std::vector<PakChunkForm> forms;
  std::vector<Hash> inputs;  ///< For each chunk, a hash of all that its stored bytes depend on.
  Bytes bytes;
};

/// `output` is the hash of `cooked`. Chunks that `earlier` has already are copied from it. The result depends
/// neither on that nor on the number of threads.
CompressedContent Compress(ByteSpan cooked, const Hash& output, std::vector<ByteSize> slice_ends,
                           std::span<const BlockGrid> grids, Compression compression,
                           const CompressedContent& earlier, ThreadPool& pool);

Bytes CompressWithZstd(ByteSpan raw, int level);

/// Returns how many bytes a pak takes for one tile of blocks.
std::size_t CompressedSize(const TileLayout& tile, ByteSpan blocks, int level);

/// Returns a text that changes whenever `Compress` would give other bytes.
std::string CompressorVersion();

}  // namespace galley
