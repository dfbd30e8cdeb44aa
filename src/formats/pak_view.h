// Reads a pak of any version. pak_layout.h has the bytes.
#pragma once

#include <functional>
#include <memory>

#include "formats/manifest.h"
#include "formats/pak_layout.h"

struct ZSTD_DCtx_s;

namespace galley {

/// Fills `into` with the bytes at `offset` of the file that holds some chunks.
using ReadStored = std::function<Status(std::uint64_t offset, std::span<std::uint8_t> into)>;

/// One asset's cooked bytes, as a pak stores them. Nothing in it has been checked yet.
struct StoredContent {
  Hash output;
  PakCodec codec = PakCodec::kRaw;
  std::span<const PakChunk> chunks;
  ByteSize file_size;  ///< Of the file that the chunks' offsets refer to.

  ByteSize StoredSize() const;

  /// Whether the chunks add up to `asset`, and part where its slices do.
  bool Fits(const ManifestAsset& asset) const;
};

/// The index of a pak. It holds no bytes of its own.
class PakView {
 public:
  /// Checks the header at the start of `start`. The fields that its version lacks are zero.
  static Result<PakHeader> ReadHeader(ByteSpan start);

  /// How many bytes `Open` needs from the start of a file that has this header.
  static Result<ByteSize> IndexSize(const PakHeader& header, ByteSize file_size);

  /// Checks everything up to the end of the manifest. `index` must be aligned to 8.
  static Result<PakView> Open(ByteSpan index, ByteSize file_size);
  static Result<PakView> Open(ByteSpan whole_file) { return Open(whole_file, {whole_file.size()}); }

  /// Fails for a pak that is cut short after its index, which opens all the same.
  Status CheckLength() const;
  Status CheckTables() const;

  bool IsVersion1() const { return header_.tag.version == 1; }
  const PakIdentity& Identity() const { return header_.identity; }
  const ManifestView& Manifest() const { return manifest_; }
  ByteSize Size() const { return file_size_; }

  /// The header's checksum, which depends on every other checksum in the file.
  const Hash& Checksum() const { return header_.checksum; }

  /// Whether this and `other` are parts of one group that can be mounted together.
  bool IsPartOfSameSplit(const PakView& other) const;

  std::span<const PakGroupRecord> Groups() const { return groups_; }

  /// Each returns null if the pak has no such entry.
  const PakGroupRecord* FindGroup(std::string_view name) const;
  const PakOutsideReference* FindOutsideReference(AssetId id) const;

  std::size_t ContentCount() const { return contents_.size(); }
  StoredContent ContentAt(std::size_t index) const;
  std::optional<StoredContent> FindContent(const Hash& output) const;

 private:
  PakHeader header_;
  std::span<const PakGroupRecord> groups_;
  std::span<const PakOutsideReference> references_;
  ManifestView manifest_;
  std::span<const PakContent> contents_;
  std::span<const PakChunk> chunks_;
  ByteSize file_size_;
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

/// Whether the chunk's sizes are possible, and a file of `file_size` has its bytes.
Status CheckChunkBounds(const PakChunk& chunk, ByteSize file_size);
Error DamagedChunk();

/// One thread at a time.
class ChunkDecoder {
 public:
  /// Checks `stored` and fills `out`, which has the place's size.
  Status Decode(const ChunkPlace& place, std::uint64_t checksum, ByteSpan stored,
                std::span<std::uint8_t> out);

  /// Reads and decodes all of a content, and checks it against its hash too.
  Result<Bytes> Decode(const StoredContent& content, const ReadStored& read);

 private:
  struct Free {
    void operator()(ZSTD_DCtx_s* context) const;
  };
  std::unique_ptr<ZSTD_DCtx_s, Free> zstd_;
};

}  // namespace galley
