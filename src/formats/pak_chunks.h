// The chunks of one content of a pak: where each belongs, and how it is checked and decoded.
#pragma once

#include <functional>
#include <memory>

#include "formats/blocks/tile_decoder.h"
#include "formats/manifest.h"
#include "formats/pak_layout.h"

namespace galley {

/// Fills `into` with the bytes at `offset` of the file that holds some chunks.
using ReadStored = std::function<Status(std::uint64_t offset, std::span<std::uint8_t> into)>;

/// One asset's cooked bytes, as a pak stores them. Nothing in it has been checked yet.
struct StoredContent {
  Hash output;
  PakCodec codec = PakCodec::kRaw;
  std::span<const PakChunk> chunks;
  ByteSize file_size;                   ///< This is the size of the file that the chunks' offsets refer to.
  std::span<const PakChunkForm> forms;  ///< Empty in a pak from before version 3.

  ByteSize StoredSize() const;
  PakChunkForm FormOf(std::size_t chunk) const { return forms.empty() ? PakChunkForm() : forms[chunk]; }
  bool Inherits() const;

  /// Whether the chunks form bands that add up to `asset`, and that part where its slices do.
  bool Fits(const ManifestAsset& asset) const;
};

/// What a chunk is meant to hold.
struct ChunkPlace {
  Hash output;
  std::uint64_t offset = 0;  ///< Of the chunk's first byte, in the decoded content.
  std::uint32_t size = 0;
  PakCodec codec = PakCodec::kRaw;

  // A chunk of one row that is not inherited has a checksum that leaves out the rest.

  std::uint32_t pitch = 0;  ///< The distance from the start of one row to the start of the next.
  std::uint16_t rows = 1;
  std::uint16_t is_inherited = 0;

  std::size_t RowSize() const { return size / rows; }

  /// The bytes from the start of the first row to the end of the last.
  std::size_t Reach() const { return (rows - std::size_t{1}) * pitch + RowSize(); }
  bool IsOneRun() const { return Reach() == size; }
};
static_assert(sizeof(ChunkPlace) == 40);

struct PlacedChunk {
  PakChunk chunk;
  ChunkPlace place;
  std::uint64_t sizes_before = 0;  ///< The sizes of all earlier chunks together.
  std::uint64_t band_start = 0;
  std::uint64_t band_end = 0;
};

/// Goes through a content's chunks, and works out where each belongs. It does not allocate.
class ChunkWalk {
 public:
  explicit ChunkWalk(const StoredContent& content) : content_(content) {}

  /// Returns null after the last chunk, or at a band that is damaged. The result lasts until the next call.
  const PlacedChunk* Next();

  /// Whether `Next` has returned every chunk.
  bool IsDone() const { return next_ == content_.chunks.size(); }

 private:
  bool StartBand();

  StoredContent content_;
  std::size_t next_ = 0;
  std::size_t next_band_ = 0;
  PlacedChunk placed_;
};

/// The first eight bytes of the hash of `stored`, exclusive-or those of the hash of `place`.
std::uint64_t ChunkChecksum(const ChunkPlace& place, ByteSpan stored);

/// Whether the chunk's sizes are possible, and a file of `file_size` has its bytes.
Status CheckChunkBounds(const PakChunk& chunk, ByteSize file_size);
Error DamagedChunk();

/// Writes each column of the table of bytes `from` as a row of `to`.
void Transpose(ByteSpan from, std::size_t rows, std::span<std::uint8_t> to);

/// One thread at a time.
class ChunkDecoder {
 public:
  /// Checks `stored`, and fills the chunk's rows in `out`, whose size is the place's reach. The chunk must
  /// not be inherited.
  Status Decode(const ChunkPlace& place, std::uint64_t checksum, ByteSpan stored,
                std::span<std::uint8_t> out);

  /// `out` has the rows that a chunk inherits, and `frame` its differences from those.
  Status ApplyDifferences(const ChunkPlace& place, ByteSpan frame, std::span<std::uint8_t> out);

 private:
  struct Free {
    void operator()(ZSTD_DCtx_s* context) const;
  };

  Status Decompress(const ChunkPlace& place, ByteSpan stored, std::span<std::uint8_t> out);
  bool DecompressBlocks(const ChunkPlace& place, ByteSpan stored, std::span<std::uint8_t> out);
  bool DecompressZstd(ByteSpan stored, std::span<std::uint8_t> out);

  std::unique_ptr<ZSTD_DCtx_s, Free> zstd_;
  TileDecoder tiles_;
  Bytes rows_;
  Bytes planes_;
};

}  // namespace galley
