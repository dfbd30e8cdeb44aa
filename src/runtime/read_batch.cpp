#include "runtime/read_batch.h"

#include <cassert>

#include "base/byte_io.h"
#include "runtime/content_reader.h"
#include "runtime/reports.h"

namespace galley::runtime {
namespace {

/// Below this size, raw bytes share a read with their neighbours and are then copied. That costs less than
/// mapping their pages, or than a read of their own.
constexpr std::uint64_t kWorthNotCopying = std::uint64_t{16} * 1024;

/// Reading through a gap this small costs less than another read.
constexpr std::uint64_t kWorthBridging = 4096;
constexpr std::uint64_t kRoomForGaps = std::uint64_t{128} * 1024;

}  // namespace

void Abandon(Transfer& transfer, const Layer* place, const Error& error) {
  const std::lock_guard lock(transfer.mutex);
  if (!transfer.error) {
    const std::string name(transfer.listing.asset.name);
    transfer.error =
        std::make_shared<const Error>(Within(place != nullptr ? name + ", in " + place->path : name, error));
  }
  transfer.is_abandoned = true;
}

ReadBatch::ReadBatch(Allocator& allocator, ReadMethod method)
    : allocator_(allocator), method_(method), staging_(allocator, kMostBytes + kLargestChunk + kRoomForGaps) {
  claims_.reserve(kMostClaims);
}

void ReadBatch::Read() {
  assert(claims_.size() <= kMostClaims);
  pieces_.clear();
  reads_.clear();
  for (const Claim& claim : claims_) {
    Transfer& transfer = *claim.transfer;
    if (transfer.is_abandoned || transfer.kept == transfer.target.count) continue;
    const Layer* layer = transfer.listing.layer;
    Status planned;
    if (!layer->pak) {
      planned = PlanLoose(claim);
    } else if (const auto found = transfer.listing.layers->FindContent(transfer.listing)) {
      layer = found->layer;
      planned = PlanPacked(claim, *found);
    } else {
      planned = NotFound("its pak's index is damaged, or the pak that has its bytes is not mounted",
                         "`galley verify` on the paks says which");
    }
    if (!planned) Abandon(transfer, layer, planned.GetError());
  }
  PlanStagedReads();
  if (!reader_) reader_ = BatchReader::Make(method_);
  reader_->Read(reads_);
  loose_files_.clear();
}

Status ReadBatch::GiveMemory(Transfer& transfer, const FoundContent* found) {
  const std::lock_guard lock(transfer.mutex);
  if (transfer.has_memory) return {};
  const ManifestAsset& asset = transfer.listing.asset;
  const bool is_raw = found != nullptr && found->content.codec == PakCodec::kRaw &&
                      !found->content.chunks.empty() && !found->content.Inherits();
  const ByteSpan mapped = is_raw ? OpenedPakOf(*found->layer).mapped : ByteSpan();
  for (std::uint32_t slice = transfer.kept; slice < transfer.target.count; ++slice) {
    Block& block = *transfer.target.slices[slice];
    if (block.bytes != nullptr || block.size.bytes == 0) continue;
    const std::uint64_t offset =
        is_raw ? found->content.chunks.front().offset + asset.SizeOfFirst(slice).bytes : 0;
    if (block.size.bytes >= kWorthNotCopying && InBounds(offset, block.size.bytes, mapped.size())) {
      block.bytes = &mapped[offset];
    } else {
      block.bytes = block.owned = static_cast<std::uint8_t*>(allocator_.Allocate(block.size.bytes));
    }
    if (block.bytes == nullptr) return Error{ErrorCode::kSystem, "the allocator has no memory for it"};
  }
  transfer.has_memory = true;
  return {};
}

Status ReadBatch::PlanLoose(const Claim& claim) {
  Transfer& transfer = *claim.transfer;
  const ManifestAsset& asset = transfer.listing.asset;
  const ReadableFile* file = nullptr;
  for (std::uint32_t slice = transfer.kept; slice < transfer.target.count; ++slice) {
    const std::uint64_t start = asset.SizeOfFirst(slice).bytes;
    if (start < claim.from || start >= claim.to) continue;
    if (file == nullptr) {
      GALLEY_ASSIGN(loose_files_.emplace_back(),
                    ReadableFile::Open(DiskPath(transfer.listing.layer->path) / asset.output.ToString()));
      file = loose_files_.back().get();
      if (file->Size() != asset.size) return DamagedCookedFile(asset);
      GALLEY_TRY(GiveMemory(transfer, nullptr));
    }
    const Block& block = *transfer.target.slices[slice];
    const std::span out(block.owned, block.size.bytes);
    pieces_.push_back({.transfer = &transfer,
                       .layer = transfer.listing.layer,
                       .out = out,
                       .checksum = asset.slices.empty() ? asset.output.Short() : asset.slices[slice].checksum,
                       .read = reads_.size()});
    reads_.push_back({file, start, out});
  }
  return {};
}

Status ReadBatch::PlanPacked(const Claim& claim, const FoundContent& found) {
  Transfer& transfer = *claim.transfer;
  const ManifestAsset& asset = transfer.listing.asset;
  const StoredContent& content = found.content;
  if (!content.Fits(asset)) return DamagedChunk();
  GALLEY_TRY(GiveMemory(transfer, &found));
  const LayerStack& layers = *transfer.listing.layers;
  std::unique_ptr<ContentReader> slow_reader;
  std::uint32_t slice = transfer.kept;
  ChunkWalk walk(content);
  for (const PlacedChunk* placed = walk.Next(); placed != nullptr && placed->sizes_before < claim.to;
       placed = walk.Next()) {
    if (placed->sizes_before < claim.from) continue;
    while (asset.SizeOfFirst(slice + 1).bytes <= placed->band_start) ++slice;
    const Block& block = *transfer.target.slices[slice];
    const std::size_t within = placed->place.offset - asset.SizeOfFirst(slice).bytes;
    GALLEY_ASSIGN(const std::optional<ChunkOrigin> origin, FindOrigin(layers, found, *placed));
    if (origin) {
      GALLEY_TRY(PlanChunk(transfer, origin->holder, origin->placed, block, within));
      continue;
    }
    // The chunk has to be put together from several, which is rare enough to be done here and now.
    if (!slow_reader) {
      GALLEY_ASSIGN(slow_reader, ContentReader::Open(layers, found));
    }
    GALLEY_TRY(slow_reader->ReadChunk(*placed, {block.owned + within, placed->place.Reach()}));
  }
  return {};
}

Status ReadBatch::PlanChunk(Transfer& transfer, const FoundContent& holder, const PlacedChunk& placed,
                            const Block& block, std::size_t within) {
  const PakChunk& chunk = placed.chunk;
  GALLEY_TRY(CheckChunkBounds(chunk, holder.content.file_size));
  if (block.owned == nullptr && !placed.place.IsOneRun()) return DamagedChunk();
  Piece& piece = pieces_.emplace_back(Piece{.transfer = &transfer,
                                            .layer = holder.layer,
                                            .file_offset = chunk.offset,
                                            .stored_size = chunk.stored_size,
                                            .place = placed.place,
                                            .checksum = chunk.checksum});
  if (block.owned == nullptr) {
    piece.stored = block.View().subspan(within, chunk.size);
    PageIn(piece.stored);
  } else if (chunk.stored_size == chunk.size && chunk.size >= kWorthNotCopying && placed.place.IsOneRun()) {
    const std::span in_place(block.owned + within, chunk.size);
    piece.stored = in_place;
    piece.read = reads_.size();
    reads_.push_back({OpenedPakOf(*holder.layer).file.get(), chunk.offset, in_place});
  } else {
    piece.out = {block.owned + within, placed.place.Reach()};
  }
  return {};
}

void ReadBatch::PlanStagedReads() {
  staged_.clear();
  for (Piece& piece : pieces_) {
    if (piece.layer->pak && !piece.out.empty()) staged_.push_back(&piece);
  }
  const auto place_of = [](const Piece* piece) {
    return std::pair(OpenedPakOf(*piece->layer).file.get(), piece->file_offset);
  };
  std::ranges::sort(staged_, {}, place_of);

  const std::size_t direct_reads = reads_.size();
  std::size_t used = 0;
  std::uint64_t room_for_gaps = kRoomForGaps;
  for (Piece* piece : staged_) {
    const auto [file, offset] = place_of(piece);
    const bool follows = reads_.size() > direct_reads && reads_.back().file == file &&
                         reads_.back().offset + reads_.back().into.size() <= offset;
    std::uint64_t gap = follows ? offset - reads_.back().offset - reads_.back().into.size() : 0;
    if (!follows || gap > std::min(kWorthBridging, room_for_gaps)) {
      gap = 0;
      reads_.push_back({file, offset, {staging_.Data() + used, 0}});
    }
    const std::size_t size = piece->stored_size;
    // Only a damaged index has chunks that overrun the claims.
    if (used + gap + size > staging_.Count()) {
      Abandon(*piece->transfer, piece->layer, DamagedChunk());
      continue;
    }
    reads_.back().into = {reads_.back().into.data(), reads_.back().into.size() + gap + size};
    piece->stored = {staging_.Data() + used + gap, size};
    piece->read = reads_.size() - 1;
    room_for_gaps -= gap;
    used += gap + size;
  }
}

Status ReadBatch::DecodePiece(const Piece& piece) {
  if (piece.read != kNoRead) GALLEY_TRY(reads_[piece.read].outcome);
  if (!piece.layer->pak)
    return Hash::Of(piece.out).Short() == piece.checksum ? Status()
                                                         : DamagedCookedFile(piece.transfer->listing.asset);
  if (piece.out.empty())
    return ChunkChecksum(piece.place, piece.stored) == piece.checksum ? Status() : DamagedChunk();
  return decoder_.Decode(piece.place, piece.checksum, piece.stored, piece.out);
}

void ReadBatch::Decode() {
  for (const Piece& piece : pieces_) {
    if (piece.transfer->is_abandoned) continue;
    if (const Status decoded = DecodePiece(piece); !decoded)
      Abandon(*piece.transfer, piece.layer, decoded.GetError());
  }
}

}  // namespace galley::runtime
