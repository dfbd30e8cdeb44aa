#include "runtime/content_reader.h"

#include <algorithm>

#include "base/byte_io.h"
#include "base/try.h"
#include "runtime/pak_files.h"

namespace galley::runtime {
namespace {

std::optional<PlacedChunk> FindSameChunk(const StoredContent& content, std::uint64_t offset,
                                         const ChunkPlace& like) {
  ChunkWalk walk(content);
  for (const PlacedChunk* each = walk.Next(); each != nullptr && each->band_start <= offset;
       each = walk.Next()) {
    const ChunkPlace& place = each->place;
    if (place.offset == offset && place.size == like.size && place.rows == like.rows &&
        place.pitch == like.pitch)
      return *each;
  }
  return std::nullopt;
}

struct Inheritance {
  FoundContent base;  ///< It is in a lower layer than the chunk is, so following these always ends.
  std::uint64_t offset = 0;
  std::optional<PlacedChunk> same;  ///< The base's chunk that has exactly those rows.
};

/// Reads the chunk's stored bytes into `stored`, which has their size.
Result<Inheritance> ReadInheritance(const LayerStack& layers, const FoundContent& found,
                                    const PlacedChunk& placed, std::span<std::uint8_t> stored) {
  if (stored.size() < sizeof(PakInheritance)) return DamagedChunk();
  GALLEY_TRY(ReaderOf(*found.layer)(placed.chunk.offset, stored));
  if (ChunkChecksum(placed.place, stored) != placed.chunk.checksum) return DamagedChunk();
  const auto [output, offset] = LoadAt<PakInheritance>(stored, 0);
  const std::optional<FoundContent> base = layers.FindBase(*found.layer, output);
  if (!base)
    return NotFound("a patch has only the parts of it that changed, and no pak below that patch has the rest",
                    "keep the paks and patches that the patch applies to beside it");
  return Inheritance{*base, offset, FindSameChunk(base->content, offset, placed.place)};
}

}  // namespace

Result<std::optional<ChunkOrigin>> FindOrigin(const LayerStack& layers, const FoundContent& found,
                                              const PlacedChunk& placed) {
  ChunkOrigin origin = {found, placed};
  while (origin.placed.place.is_inherited != 0) {
    GALLEY_TRY(CheckChunkBounds(origin.placed.chunk, origin.holder.content.file_size));
    std::array<std::uint8_t, sizeof(PakInheritance)> stored{};
    if (origin.placed.chunk.stored_size != stored.size()) return std::optional<ChunkOrigin>();
    GALLEY_ASSIGN(const Inheritance inheritance,
                  ReadInheritance(layers, origin.holder, origin.placed, stored));
    if (!inheritance.same) return std::optional<ChunkOrigin>();
    origin = {inheritance.base, *inheritance.same};
  }
  return std::optional(origin);
}

Result<std::unique_ptr<ContentReader>> ContentReader::Open(const LayerStack& layers,
                                                           const FoundContent& found) {
  GALLEY_ASSIGN(std::unique_ptr<ContentReader> reader, Open(found.content, ReaderOf(*found.layer)));
  reader->layers_ = &layers;
  reader->found_ = found;
  return reader;
}

Result<std::unique_ptr<ContentReader>> ContentReader::Open(const StoredContent& content, ReadStored read) {
  auto reader = std::make_unique<ContentReader>();
  reader->found_.content = content;
  reader->read_ = std::move(read);
  ChunkWalk walk(content);
  while (const PlacedChunk* placed = walk.Next()) reader->chunks_.push_back(*placed);
  if (!walk.IsDone()) return DamagedChunk();
  return reader;
}

Status ContentReader::ReadChunk(const PlacedChunk& placed, std::span<std::uint8_t> out) {
  return ReadChunkOf(found_, read_, placed, out);
}

Status ContentReader::ReadChunkOf(const FoundContent& found, const ReadStored& read,
                                  const PlacedChunk& placed, std::span<std::uint8_t> out) {
  GALLEY_TRY(CheckChunkBounds(placed.chunk, found.content.file_size));
  if (placed.place.is_inherited == 0) {
    stored_.resize(placed.chunk.stored_size);
    GALLEY_TRY(read(placed.chunk.offset, stored_));
    return decoder_.Decode(placed.place, placed.chunk.checksum, stored_, out);
  }
  assert(layers_ != nullptr);
  Bytes stored(placed.chunk.stored_size);
  GALLEY_ASSIGN(const Inheritance from, ReadInheritance(*layers_, found, placed, stored));
  const Status inherited = from.same ? ReadChunkOf(from.base, ReaderOf(*from.base.layer), *from.same, out)
                                     : ReadRowsOf(from.base, from.offset, placed.place, out);
  if (!inherited) return Within("it builds on " + from.base.layer->path, inherited.GetError());
  const ByteSpan differences = ByteSpan(stored).subspan(sizeof(PakInheritance));
  return differences.empty() ? Status() : decoder_.ApplyDifferences(placed.place, differences, out);
}

Status ContentReader::ReadRowsOf(const FoundContent& base, std::uint64_t offset, const ChunkPlace& like,
                                 std::span<std::uint8_t> out) {
  if (!base_ || base_->found_.layer != base.layer || base_->found_.content.output != base.content.output) {
    GALLEY_ASSIGN(base_, Open(*layers_, base));
  }
  if (!InBounds(offset, like.Reach(), base_->Size().bytes)) return DamagedChunk();
  for (std::size_t row = 0; row < like.rows; ++row)
    GALLEY_TRY(base_->Read(offset + row * like.pitch, out.subspan(row * like.pitch, like.RowSize())));
  return {};
}

Status ContentReader::HoldBand(std::span<const PlacedChunk> from_its_start) {
  const std::uint64_t start = from_its_start.front().band_start;
  band_start_.reset();
  band_.resize(static_cast<std::size_t>(from_its_start.front().band_end - start));
  for (const PlacedChunk& placed : from_its_start) {
    if (placed.band_start != start) break;
    GALLEY_TRY(
        ReadChunk(placed, std::span(band_).subspan(static_cast<std::size_t>(placed.place.offset - start),
                                                   placed.place.Reach())));
  }
  band_start_ = start;
  return {};
}

Status ContentReader::Read(std::uint64_t offset, std::span<std::uint8_t> out) {
  assert(InBounds(offset, out.size(), Size().bytes));
  while (!out.empty()) {
    const auto first = std::ranges::upper_bound(chunks_, offset, {}, &PlacedChunk::band_end);
    if (band_start_ != first->band_start) GALLEY_TRY(HoldBand({first, chunks_.end()}));
    const ByteSpan piece = ByteSpan(band_).subspan(static_cast<std::size_t>(offset - first->band_start));
    const std::size_t size = std::min(piece.size(), out.size());
    std::memcpy(out.data(), piece.data(), size);
    out = out.subspan(size);
    offset += size;
  }
  return {};
}

Result<Bytes> ContentReader::ReadAll() {
  // The buffer grows as bands prove valid, so a damaged index cannot make it huge.
  Bytes bytes;
  for (const PlacedChunk& placed : chunks_) {
    bytes.resize(static_cast<std::size_t>(placed.band_end));
    GALLEY_TRY(ReadChunk(placed, std::span(bytes).subspan(static_cast<std::size_t>(placed.place.offset),
                                                          placed.place.Reach())));
  }
  if (Hash::Of(bytes) != found_.content.output) return DamagedChunk();
  return bytes;
}

Result<Bytes> ReadContent(const LayerStack& layers, const FoundContent& found) {
  GALLEY_ASSIGN(const std::unique_ptr<ContentReader> reader, ContentReader::Open(layers, found));
  return reader->ReadAll();
}

}  // namespace galley::runtime
