#include "formats/pak_chunks.h"

#include <lz4.h>
#include <zstd.h>

#include <algorithm>

#include "base/byte_io.h"
#include "base/try.h"

namespace galley {

ByteSize StoredContent::StoredSize() const {
  ByteSize size;
  for (const PakChunk& chunk : chunks) size += {chunk.stored_size};
  return size;
}

bool StoredContent::Inherits() const {
  return std::ranges::any_of(forms, [](const PakChunkForm& form) { return form.is_inherited != 0; });
}

bool StoredContent::Fits(const ManifestAsset& asset) const {
  ByteSize end;
  std::size_t slice = 0;
  ChunkWalk walk(*this);
  while (const PlacedChunk* placed = walk.Next()) {
    end = {placed->band_end};
    if (slice < asset.slices.size() && asset.slices[slice].info.end == end) ++slice;
  }
  return walk.IsDone() && end == asset.size && slice == asset.slices.size();
}

bool ChunkWalk::StartBand() {
  const std::uint16_t rows = content_.FormOf(next_).rows;
  std::uint32_t size = 0;
  std::size_t end = next_;
  do {
    const std::uint32_t own = content_.chunks[end].size;
    if (rows == 0 || own > kLargestChunk || own % rows != 0 || content_.FormOf(end).rows != rows ||
        end - next_ == kMostChunksInBand)
      return false;
    size += own;
  } while (++end < content_.chunks.size() && content_.FormOf(end).joins_band != 0);
  next_band_ = end;
  placed_.band_start = placed_.band_end;
  placed_.band_end += size;
  placed_.place = {content_.output, placed_.band_start, 0, content_.codec, rows > 1 ? size / rows : 0, rows};
  return true;
}

const PlacedChunk* ChunkWalk::Next() {
  if (IsDone() || (next_ == next_band_ && !StartBand())) return nullptr;
  placed_.sizes_before += placed_.chunk.size;
  placed_.chunk = content_.chunks[next_];
  placed_.place.offset += placed_.place.RowSize();
  placed_.place.size = placed_.chunk.size;
  placed_.place.is_inherited = content_.FormOf(next_++).is_inherited;
  return &placed_;
}

std::uint64_t ChunkChecksum(const ChunkPlace& place, ByteSpan stored) {
  const std::size_t covered =
      place.rows == 1 && place.is_inherited == 0 ? offsetof(ChunkPlace, pitch) : sizeof(place);
  return Hash::Of(stored).Short() ^ Hash::Of(BytesOf(std::span(&place, 1)).first(covered)).Short();
}

Error DamagedChunk() {
  return Invalid("its bytes are damaged", "copy or download the pak again");
}

Status CheckChunkBounds(const PakChunk& chunk, ByteSize file_size) {
  if (chunk.size > kLargestChunk || chunk.stored_size > chunk.size || chunk.stored_size == 0)
    return DamagedChunk();
  if (InBounds(chunk.offset, chunk.stored_size, file_size.bytes)) return {};
  return Invalid("its bytes are missing: the pak is cut short", "copy or download the pak again");
}

void Transpose(ByteSpan from, std::size_t rows, std::span<std::uint8_t> to) {
  assert(from.size() == to.size() && from.size() % rows == 0);
  const std::size_t columns = from.size() / rows;
  std::uint8_t* next = to.data();
  for (std::size_t column = 0; column < columns; ++column) {
    for (std::size_t row = 0; row < rows; ++row) *next++ = from[row * columns + column];
  }
}

void ChunkDecoder::Free::operator()(ZSTD_DCtx* context) const {
  ZSTD_freeDCtx(context);
}

Status ChunkDecoder::Decode(const ChunkPlace& place, std::uint64_t checksum, ByteSpan stored,
                            std::span<std::uint8_t> out) {
  assert(place.is_inherited == 0 && out.size() == place.Reach());
  if (ChunkChecksum(place, stored) != checksum) return DamagedChunk();
  ByteSpan rows = stored;
  if (stored.size() != place.size) {
    if (place.IsOneRun()) return Decompress(place, stored, out);
    rows_.resize(place.size);
    GALLEY_TRY(Decompress(place, stored, rows_));
    rows = rows_;
  }
  CopyRows(rows, place.RowSize(), place.RowSize(), out, place.pitch);
  return {};
}

Status ChunkDecoder::ApplyDifferences(const ChunkPlace& place, ByteSpan frame, std::span<std::uint8_t> out) {
  rows_.resize(place.size);
  GALLEY_TRY(Decompress({.codec = PakCodec::kZstd}, frame, rows_));
  const std::size_t row_size = place.RowSize();
  for (std::size_t row = 0; row < place.rows; ++row) {
    const std::span own = out.subspan(row * place.pitch, row_size);
    std::ranges::transform(own, ByteSpan(rows_).subspan(row * row_size, row_size), own.begin(),
                           std::bit_xor<std::uint8_t>());
  }
  return {};
}

Status ChunkDecoder::Decompress(const ChunkPlace& place, ByteSpan stored, std::span<std::uint8_t> out) {
  if (place.codec == PakCodec::kLz4) {
    const auto size = static_cast<int>(out.size());
    const int decoded = LZ4_decompress_safe(AsText(stored).data(), reinterpret_cast<char*>(out.data()),
                                            static_cast<int>(stored.size()), size);
    return decoded == size ? Status() : DamagedChunk();
  }
  if (place.codec != PakCodec::kZstd && place.codec != PakCodec::kBlocks)
    return Unsupported("its bytes are compressed in a way that this build does not read", "update galley");
  if (!zstd_) zstd_.reset(ZSTD_createDCtx());
  if (!zstd_) return Error{ErrorCode::kSystem, "there is no memory for a decoder"};
  const bool is_valid =
      place.codec == PakCodec::kZstd ? DecompressZstd(stored, out) : DecompressBlocks(place, stored, out);
  return is_valid ? Status() : DamagedChunk();
}

bool ChunkDecoder::DecompressZstd(ByteSpan stored, std::span<std::uint8_t> out) {
  return ZSTD_decompressDCtx(zstd_.get(), out.data(), out.size(), stored.data(), stored.size()) == out.size();
}

bool ChunkDecoder::DecompressBlocks(const ChunkPlace& place, ByteSpan stored, std::span<std::uint8_t> out) {
  if (stored.size() < 2) return false;
  const auto method = static_cast<ChunkMethod>(stored[0]);
  if (method == ChunkMethod::kZstd) return DecompressZstd(stored.subspan(1), out);
  if (method == ChunkMethod::kTile) {
    TileLayout tile = {static_cast<BlockEncoding>(stored[1]), 0, place.rows};
    tile.columns = static_cast<std::uint32_t>(place.RowSize() / tile.BlockSize());
    return tiles_.Decode(tile, stored.subspan(2), *zstd_, out);
  }
  const std::size_t block_size = stored[1];
  planes_.resize(out.size());
  if (method != ChunkMethod::kBytePlanes || block_size == 0 || out.size() % block_size != 0 ||
      !DecompressZstd(stored.subspan(2), planes_))
    return false;
  Transpose(planes_, block_size, out);
  return true;
}

}  // namespace galley
