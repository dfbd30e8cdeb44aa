#include "pack/compression.h"

#include <fmt/core.h>
#include <lz4hc.h>
#include <zstd.h>

#include <algorithm>
#include <unordered_map>

#include "base/serial.h"
#include "codecs/tile_encoder.h"

namespace galley {
namespace {

/// zstd at this level is quick enough to try on everything.
constexpr int kTrialLevel = 1;

/// Each of the `parts` equal parts of `raw` ends a block of the frame, and so gets entropy tables of its own.
Bytes WithZstd(std::initializer_list<std::uint8_t> head, ByteSpan raw, int level, std::size_t parts = 1) {
  thread_local const std::unique_ptr<ZSTD_CCtx, decltype(&ZSTD_freeCCtx)> context(ZSTD_createCCtx(),
                                                                                  &ZSTD_freeCCtx);
  thread_local Bytes frame;
  const std::size_t part_size = raw.size() / parts;
  frame.resize(std::max(frame.size(), parts * ZSTD_compressBound(part_size)));
  ZSTD_CCtx_reset(context.get(), ZSTD_reset_session_only);
  ZSTD_CCtx_setParameter(context.get(), ZSTD_c_compressionLevel, level);
  ZSTD_CCtx_setPledgedSrcSize(context.get(), raw.size());
  ZSTD_outBuffer to = {frame.data(), frame.size(), 0};
  bool is_whole = true;
  for (std::size_t part = 0; part < parts && is_whole; ++part) {
    ZSTD_inBuffer from = {&raw[part * part_size], part_size, 0};
    is_whole =
        ZSTD_compressStream2(context.get(), &to, &from, part + 1 < parts ? ZSTD_e_flush : ZSTD_e_end) == 0;
  }
  ByteWriter out;
  out.Append(head);
  // With no memory for zstd, the result is no smaller than the chunk, which is then stored raw.
  out.Append(is_whole ? ByteSpan(frame).first(to.pos) : raw);
  return out.Take();
}

Bytes WithLz4(ByteSpan raw, int level) {
  Bytes out(static_cast<std::size_t>(LZ4_compressBound(static_cast<int>(raw.size()))));
  out.resize(static_cast<std::size_t>(LZ4_compress_HC(AsText(raw).data(), reinterpret_cast<char*>(out.data()),
                                                      static_cast<int>(raw.size()),
                                                      static_cast<int>(out.size()), level)));
  return out;
}

Bytes AsZstdMethod(ByteSpan raw, int level) {
  return WithZstd({static_cast<std::uint8_t>(ChunkMethod::kZstd)}, raw, level);
}

/// Returns nothing unless the result decodes to the same blocks.
std::optional<Bytes> AsTileMethod(const TileLayout& tile, ByteSpan blocks) {
  std::optional<Bytes> stored = EncodeTile(tile, blocks);
  if (!stored || stored->size() + 2 >= blocks.size()) return std::nullopt;
  stored->insert(stored->begin(),
                 {static_cast<std::uint8_t>(ChunkMethod::kTile), static_cast<std::uint8_t>(tile.encoding)});
  // The encoder takes two blocks to have the same lines if their hashes agree.
  thread_local ChunkDecoder decoder;
  const auto size = static_cast<std::uint32_t>(blocks.size());
  const ChunkPlace place = {.size = size,
                            .codec = PakCodec::kBlocks,
                            .pitch = size / tile.rows,
                            .rows = static_cast<std::uint16_t>(tile.rows)};
  Bytes decoded(size);
  return decoder.Decode(place, ChunkChecksum(place, *stored), *stored, decoded) ? stored : std::nullopt;
}

/// A tile takes several times longer to decode than zstd does, and so it has to be clearly smaller.
Bytes CompressTile(const TileLayout& tile, ByteSpan blocks, int level) {
  const auto pays = [&](std::size_t tile_size, std::size_t zstd_size) {
    return tile_size + zstd_size / 32 + tile.Count() / 64 < zstd_size;
  };
  const std::size_t trial_size = AsZstdMethod(blocks, kTrialLevel).size();
  std::optional<Bytes> modelled = pays(0, trial_size) ? AsTileMethod(tile, blocks) : std::nullopt;
  // A higher level takes longer than the tile did. It can gain a third on the trial, though not where the
  // trial found next to no repeats.
  const std::size_t best_hope = trial_size > blocks.size() * 7 / 8 ? trial_size * 7 / 8 : trial_size * 2 / 3;
  if (modelled && modelled->size() < best_hope) return *std::move(modelled);
  Bytes plain = AsZstdMethod(blocks, level);
  return modelled && pays(modelled->size(), plain.size()) ? *std::move(modelled) : plain;
}

Bytes CompressOtherBlocks(ByteSpan blocks, std::uint32_t block_size, int level) {
  Bytes planes(blocks.size());
  Transpose(blocks, blocks.size() / block_size, planes);
  const auto as_planes = [&](int at_level) {
    return WithZstd(
        {static_cast<std::uint8_t>(ChunkMethod::kBytePlanes), static_cast<std::uint8_t>(block_size)}, planes,
        at_level, block_size);
  };
  Bytes plain = AsZstdMethod(blocks, level);
  Bytes split = as_planes(kTrialLevel);
  if (split.size() < plain.size() * 9 / 8) split = as_planes(level);
  return split.size() + plain.size() / 64 < plain.size() ? split : plain;
}

/// Returns nothing unless it saves a thirty-second, which is what makes decoding worth its time.
std::optional<Bytes> CompressChunk(ByteSpan raw, const ChunkCut& cut, Compression compression) {
  Bytes stored;
  if (compression.codec == PakCodec::kRaw) return std::nullopt;
  if (compression.codec == PakCodec::kLz4) {
    stored = WithLz4(raw, compression.level);
  } else if (compression.codec == PakCodec::kZstd) {
    stored = WithZstd({}, raw, compression.level);
  } else if (cut.grid == nullptr) {
    stored = AsZstdMethod(raw, compression.level);
  } else if (cut.grid->encoding == BlockEncoding::kOther) {
    stored = CompressOtherBlocks(raw, cut.grid->block_size, compression.level);
  } else {
    const auto columns = static_cast<std::uint32_t>(cut.place.RowSize() / cut.grid->block_size);
    stored = CompressTile({cut.grid->encoding, columns, cut.place.rows}, raw, compression.level);
  }
  if (stored.empty() || stored.size() >= raw.size() - raw.size() / 32) return std::nullopt;
  return stored;
}

/// `ends` is sorted, and its last is the end of the content.
bool CanBeTiled(const BlockGrid& grid, std::uint64_t free_from, std::span<const ByteSize> ends) {
  const bool has_known_size =
      grid.encoding == BlockEncoding::kOther
          ? grid.block_size == 8 || grid.block_size == 16
          : HasModel(grid.encoding) && grid.block_size == TileLayout{grid.encoding}.BlockSize();
  if (!has_known_size || grid.columns > kMostChunksInBand * kTileSide) return false;
  const std::uint64_t count = std::uint64_t{grid.columns} * grid.rows;
  const auto end = std::ranges::upper_bound(ends, grid.start);
  return count >= kFewestBlocksInTile && grid.start.bytes >= free_from && end != ends.end() &&
         InBounds(grid.start.bytes, count * grid.block_size, end->bytes);
}

void CutIntoTiles(const BlockGrid& grid, std::vector<ChunkCut>& cuts) {
  const std::uint32_t pitch = grid.columns * grid.block_size;
  for (std::uint32_t top = 0; top < grid.rows; top += std::min(kTileSide, grid.rows - top)) {
    const std::uint32_t rows = std::min(kTileSide, grid.rows - top);
    for (std::uint32_t left = 0; left < grid.columns; left += kTileSide) {
      cuts.push_back({{.offset = grid.start.bytes + std::uint64_t{top} * pitch + left * grid.block_size,
                       .size = std::min(kTileSide, grid.columns - left) * rows * grid.block_size,
                       .pitch = rows > 1 ? pitch : 0,
                       .rows = static_cast<std::uint16_t>(rows)},
                      left > 0,
                      &grid});
    }
  }
}

}  // namespace

std::vector<ChunkCut> CutIntoChunks(ByteSize size, std::vector<ByteSize> ends,
                                    std::span<const BlockGrid> grids) {
  ends.push_back(size);
  std::ranges::sort(ends);
  std::vector<ChunkCut> cuts;
  std::uint64_t at = 0;
  const auto cut_runs_up_to = [&](std::uint64_t end, const BlockGrid* grid = nullptr) {
    while (at < end) {
      const std::uint64_t next =
          std::min({end, at + kLargestChunk, std::ranges::upper_bound(ends, ByteSize{at})->bytes});
      cuts.push_back({{.offset = at, .size = static_cast<std::uint32_t>(next - at)}, false, grid});
      at = next;
    }
  };
  for (const BlockGrid& grid : grids) {
    if (!CanBeTiled(grid, at, ends)) continue;
    cut_runs_up_to(grid.start.bytes);
    const std::uint64_t end = at + std::uint64_t{grid.columns} * grid.rows * grid.block_size;
    // Without a model, blocks compress best in whole rows.
    grid.encoding == BlockEncoding::kOther ? cut_runs_up_to(end, &grid) : CutIntoTiles(grid, cuts);
    at = end;
  }
  cut_runs_up_to(size.bytes);
  return cuts;
}

Bytes RowsOf(ByteSpan content, const ChunkPlace& place) {
  Bytes rows(place.size);
  CopyRows(content.subspan(static_cast<std::size_t>(place.offset), place.Reach()), place.pitch,
           place.RowSize(), rows, place.RowSize());
  return rows;
}

CompressedContent Compress(ByteSpan cooked, const Hash& output, std::vector<ByteSize> slice_ends,
                           std::span<const BlockGrid> grids, Compression compression,
                           const CompressedContent& earlier, ThreadPool& pool) {
  std::vector<ChunkCut> cuts = CutIntoChunks({cooked.size()}, std::move(slice_ends),
                                             compression.codec == PakCodec::kBlocks ? grids : grids.first(0));
  if (compression.codec == PakCodec::kBlocks &&
      std::ranges::count(cuts, nullptr, &ChunkCut::grid) == std::ssize(cuts))
    compression.codec = PakCodec::kZstd;
  std::unordered_map<Hash, ByteSpan> known;
  for (std::size_t i = 0; i < earlier.chunks.size() && earlier.codec != PakCodec::kRaw; ++i)
    known.emplace(earlier.inputs[i],
                  ByteSpan(earlier.bytes).subspan(earlier.chunks[i].offset, earlier.chunks[i].stored_size));

  CompressedContent content = {.inputs = std::vector<Hash>(cuts.size())};
  std::vector<Bytes> stored(cuts.size());
  pool.ParallelFor(cuts.size(), [&](std::size_t i) {
    const ChunkCut& cut = cuts[i];
    stored[i] = RowsOf(cooked, cut.place);
    const BlockGrid grid = cut.grid != nullptr ? *cut.grid : BlockGrid{.block_size = 0};
    content.inputs[i] = HashOfPacked(Hash::Of(stored[i]), cut.place.rows, grid.encoding, grid.block_size,
                                     compression.codec, compression.level);
    if (const auto found = known.find(content.inputs[i]); found != known.end()) {
      stored[i].assign(found->second.begin(), found->second.end());
    } else if (std::optional<Bytes> smaller = CompressChunk(stored[i], cut, compression)) {
      stored[i] = *std::move(smaller);
    }
  });

  // A raw content is the cooked bytes as they are, which a game can map.
  for (std::size_t i = 0; i < cuts.size(); ++i) {
    if (stored[i].size() < cuts[i].place.size || !cuts[i].place.IsOneRun()) content.codec = compression.codec;
  }
  ByteWriter bytes;
  for (std::size_t i = 0; i < cuts.size(); ++i) {
    ChunkPlace& place = cuts[i].place;
    place.output = output;
    place.codec = content.codec;
    content.chunks.push_back({bytes.Size(), ChunkChecksum(place, stored[i]),
                              static_cast<std::uint32_t>(stored[i].size()), place.size});
    content.forms.push_back({place.rows, cuts[i].joins_band});
    bytes.Append(std::exchange(stored[i], {}));
  }
  content.bytes = bytes.Take();
  return content;
}

Bytes CompressWithZstd(ByteSpan raw, int level) {
  return WithZstd({}, raw, level);
}

std::size_t CompressedSize(const TileLayout& tile, ByteSpan blocks, int level) {
  return std::min(blocks.size(), CompressTile(tile, blocks, level).size());
}

std::string CompressorVersion() {
  constexpr int kOwnVersion = 2;
  return fmt::format("{}, zstd {}, lz4 {}", kOwnVersion, ZSTD_versionNumber(), LZ4_versionNumber());
}

}  // namespace galley
