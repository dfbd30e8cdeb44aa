// Reads a pak. pak_layout.h has the bytes.
#pragma once

#include <memory>

#include "formats/manifest.h"
#include "formats/pak_layout.h"

struct ZSTD_DCtx_s;

namespace galley {

/// One asset's cooked bytes, as a pak stores them. Nothing in it has been checked yet.
struct StoredContent {
  Hash output;
  PakCodec codec = PakCodec::kRaw;
  std::span<const PakChunk> chunks;
  ByteSpan file;  ///< What the chunks' offsets refer to.

  ByteSize StoredSize() const;

  /// Whether the chunks add up to `asset`, and part where its slices do.
  bool Fits(const ManifestAsset& asset) const;
};

/// Holds no bytes of its own.
class PakView {
 public:
  /// Checks the header and the manifest. `bytes` must be aligned to 8.
  static Result<PakView> Open(ByteSpan bytes);

  /// Fails for a pak that is cut short after its index, which opens all the same.
  Status CheckLength() const;
  Status CheckTables() const;

  const PakIdentity& Identity() const { return header_.identity; }
  const ManifestView& Manifest() const { return manifest_; }
  ByteSize Size() const { return {file_.size()}; }

  std::size_t ContentCount() const { return contents_.size(); }
  StoredContent ContentAt(std::size_t index) const;
  std::optional<StoredContent> FindContent(const Hash& output) const;

 private:
  PakHeader header_;
  ManifestView manifest_;
  std::span<const PakContent> contents_;
  std::span<const PakChunk> chunks_;
  ByteSpan file_;
};

/// What a chunk is meant to hold.
struct ChunkPlace {
  Hash output;
  std::uint64_t offset = 0;  ///< In the decoded content.
  std::uint32_t size = 0;
  PakCodec codec = PakCodec::kRaw;
};
static_assert(sizeof(ChunkPlace) == 32);

/// The first eight bytes of the hash of `stored`, exclusive-or those of the hash of `place`.
std::uint64_t ChunkChecksum(const ChunkPlace& place, ByteSpan stored);

/// Whether the chunk's sizes are possible, and `file` has its bytes.
Status CheckChunkBounds(const PakChunk& chunk, ByteSpan file);
Error DamagedChunk();

/// One thread at a time.
class ChunkDecoder {
 public:
  /// Checks `stored` and fills `out`, which has the place's size.
  Status Decode(const ChunkPlace& place, std::uint64_t checksum, ByteSpan stored,
                std::span<std::uint8_t> out);

  /// All of a content, checked against its hash too.
  Result<Bytes> Decode(const StoredContent& content);

 private:
  struct Free {
    void operator()(ZSTD_DCtx_s* context) const;
  };
  std::unique_ptr<ZSTD_DCtx_s, Free> zstd_;
};

}  // namespace galley
