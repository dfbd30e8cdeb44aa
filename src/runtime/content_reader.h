// Reads the decoded bytes of a pak's content, also where a patch leaves them to the paks below it.
#pragma once

#include "formats/layer_stack.h"

namespace galley::runtime {

/// A chunk that inherits nothing, and the content that has it.
struct ChunkOrigin {
  FoundContent holder;
  PlacedChunk placed;
};

/// Follows a chunk of `found` down through the patches that inherit it, and reads a few bytes of each.
/// Returns nothing if no one chunk has the same bytes, because a patch changes some of them or a lower pak is
/// cut in another way.
Result<std::optional<ChunkOrigin>> FindOrigin(const LayerStack& layers, const FoundContent& found,
                                              const PlacedChunk& placed);

/// Reads any range of a content, and checks each chunk before any of it is given out. One thread at a time.
class ContentReader {
 public:
  /// `layers` must outlive the reader.
  static Result<std::unique_ptr<ContentReader>> Open(const LayerStack& layers, const FoundContent& found);

  /// For a content that inherits nothing, and that need not be in a pak. Its tables must outlive the reader.
  static Result<std::unique_ptr<ContentReader>> Open(const StoredContent& content, ReadStored read);

  ByteSize Size() const { return {chunks_.empty() ? 0 : chunks_.back().band_end}; }
  Status Read(std::uint64_t offset, std::span<std::uint8_t> out);

  /// Fills the rows of one chunk in `out`, whose size is the chunk's reach.
  Status ReadChunk(const PlacedChunk& placed, std::span<std::uint8_t> out);

  /// Reads the whole content, and checks it against its hash too.
  Result<Bytes> ReadAll();

 private:
  Status ReadChunkOf(const FoundContent& found, const ReadStored& read, const PlacedChunk& placed,
                     std::span<std::uint8_t> out);
  Status ReadRowsOf(const FoundContent& base, std::uint64_t offset, const ChunkPlace& like,
                    std::span<std::uint8_t> out);
  Status HoldBand(std::span<const PlacedChunk> from_its_start);

  const LayerStack* layers_ = nullptr;
  FoundContent found_;
  ReadStored read_;
  std::vector<PlacedChunk> chunks_;
  ChunkDecoder decoder_;
  Bytes stored_;
  Bytes band_;
  std::optional<std::uint64_t> band_start_;
  std::unique_ptr<ContentReader> base_;  ///< Of the last base that was cut in another way.
};

/// Reads a whole content, and checks it against its hash.
Result<Bytes> ReadContent(const LayerStack& layers, const FoundContent& found);

}  // namespace galley::runtime
