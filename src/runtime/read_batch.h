// Ranges of several transfers that are read together, and then checked and decoded together. Use a batch on
// one thread at a time.
#pragma once

#include "runtime/table.h"
#include "runtime/transfer.h"

namespace galley::runtime {

/// One batch's share of a transfer: the chunks of a pak, or the slices of a loose file, that start at or
/// after `from` and before `to`. Here a chunk starts at the sum of the sizes before it.
struct Claim {
  Transfer* transfer = nullptr;
  std::uint64_t from = 0;
  std::uint64_t to = 0;
};

class ReadBatch {
 public:
  /// Small, so that what is read is still in the cache when it is decoded.
  static constexpr std::uint64_t kMostBytes = std::uint64_t{512} * 1024;
  static constexpr std::size_t kMostClaims = 64;

  ReadBatch(Allocator& allocator, ReadMethod method);

  /// They cover at most kMostBytes in all.
  std::vector<Claim>& Claims() { return claims_; }

  /// Waits for the disk.
  void Read();
  void Decode();

  Link<ReadBatch> link;

 private:
  static constexpr std::size_t kNoRead = SIZE_MAX;

  /// A chunk of a pak, or a slice of a loose file.
  struct Piece {
    Transfer* transfer = nullptr;
    const Layer* layer = nullptr;
    std::span<std::uint8_t> out;  ///< Empty if `stored` is already where the asset is used.
    ByteSpan stored;
    std::uint64_t file_offset = 0;
    std::uint32_t stored_size = 0;
    ChunkPlace place;
    std::uint64_t checksum = 0;
    std::size_t read = kNoRead;
  };

  Status PlanLoose(const Claim& claim);
  Status PlanPacked(const Claim& claim, const FoundContent& found);
  Status PlanChunk(Transfer& transfer, const FoundContent& holder, const PlacedChunk& placed,
                   const Block& block, std::size_t within);
  Status GiveMemory(Transfer& transfer, const FoundContent* found);
  void PlanStagedReads();
  Status DecodePiece(const Piece& piece);

  Allocator& allocator_;
  ReadMethod method_;
  RawArray<std::uint8_t> staging_;
  std::unique_ptr<BatchReader> reader_;
  ChunkDecoder decoder_;
  std::vector<Claim> claims_;
  std::vector<Piece> pieces_;
  std::vector<Piece*> staged_;
  std::vector<FileRead> reads_;
  std::vector<std::unique_ptr<ReadableFile>> loose_files_;
};

/// Fails a transfer. Only its first error is kept. `place` is the pak or folder to blame, if there is one.
void Abandon(Transfer& transfer, const Layer* place, const Error& error);

}  // namespace galley::runtime
