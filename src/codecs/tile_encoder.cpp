#include "codecs/tile_encoder.h"

#include <zstd.h>

#include <memory>
#include <vector>

#include "base/byte_io.h"
#include "base/hash.h"
#include "codecs/astc/tile_encoder.h"
#include "codecs/simd.h"
#include "codecs/tile_sources.h"

namespace galley {

/// What the byte streams say of one block. A lane holds it as an integer.
struct BlockPlan {
  std::uint8_t source = 0;
  std::uint8_t partition = 0;
  std::uint16_t distance = 0;
};

/// A hash of a block's shape, partition and endpoints.
using LineKey = std::array<std::int32_t, 2>;

/// For each symbol and lane, the first slot and the number of slots, or zero if the lane has no such symbol.
struct RecordedSymbols {
  explicit RecordedSymbols(const TileLayout& tile) {
    const std::size_t bands = (tile.rows + kTileLanes - 1) / kTileLanes;
    const std::size_t steps = bands * static_cast<std::size_t>(tile.Period()) + kTileLanes;
    slots = std::make_unique_for_overwrite<std::int32_t[]>(steps * kMostSymbolsPerBlock * kTileLanes);
  }

  std::int32_t* Add() { return &slots[count++ * kTileLanes]; }
  const std::int32_t* At(std::size_t symbol) const { return &slots[symbol * kTileLanes]; }

  std::unique_ptr<std::int32_t[]> slots;
  std::size_t count = 0;
  ByteWriter escapes;
};

}  // namespace galley

#define GALLEY_LANES_BODY "codecs/tile_encoder-inl.h"
#include "formats/blocks/each_target.h"

namespace galley {
namespace {

/// Decides which blocks copy from others.
std::vector<BlockPlan> ChooseSources(const TileLayout& tile, ByteSpan blocks, std::span<const LineKey> keys,
                                     std::span<const BlockForm> forms) {
  constexpr int kFlatPlanes = kFirstPlaneFlat | kSecondPlaneFlat;
  const ModeTable& modes = ModesOf(tile.encoding);
  const std::vector<std::uint16_t> repeats = FindRepeats(tile, blocks, tile.BlockSize());
  std::vector<BlockPlan> plans(tile.Count());
  std::size_t block = 0;
  for (std::uint32_t row = 0; row < tile.rows; ++row) {
    std::uint16_t far_distance = 0;
    const LineKey* last_lines = nullptr;
    for (std::uint32_t column = 0; column < tile.columns; ++column, ++block) {
      const BlockForm form = forms[block];
      const std::uint16_t distance = repeats[block];
      const bool is_solid = (form.shape & kFlatPlanes) ==
                            (modes.ShapeOf(form.shape).weight_bits[1] > 0 ? kFlatPlanes : kFirstPlaneFlat);
      const auto copy = [&](BlockSource source) {
        plans[block] = {static_cast<std::uint8_t>(source), 0, distance};
      };
      if (distance == 1 || distance == tile.columns) {
        copy(distance == tile.columns ? BlockSource::kAbove : BlockSource::kLeft);
      } else if (distance != 0 && (distance == far_distance || !is_solid)) {
        // Naming a new distance takes about two bytes, which is more than a solid block takes.
        copy(distance == far_distance ? BlockSource::kSameDistance : BlockSource::kFar);
        far_distance = distance;
      } else if (!is_solid && last_lines != nullptr && *last_lines == keys[block]) {
        copy(BlockSource::kLastLines);
      } else {
        plans[block] = {static_cast<std::uint8_t>(kSourceCount + form.shape), form.partition};
        last_lines = &keys[block];
      }
    }
  }
  return plans;
}

int ChannelsNeeded(const TileLayout& tile, std::span<const BlockForm> forms) {
  const ModeTable& modes = ModesOf(tile.encoding);
  const auto is_opaque = [&](BlockForm form) {
    return ((form.shape | modes.ShapeOf(form.shape).flags) & kOpaqueShape) != 0;
  };
  return std::ranges::all_of(forms, is_opaque) ? 3 : modes.channels;
}

/// A stream of few distinct bytes has many short matches by chance, which cost more than the bytes would.
void WriteStream(ByteSpan stream, ByteWriter& out) {
  thread_local const std::unique_ptr<ZSTD_CCtx, decltype(&ZSTD_freeCCtx)> context(ZSTD_createCCtx(),
                                                                                  &ZSTD_freeCCtx);
  ZSTD_CCtx_setParameter(context.get(), ZSTD_c_compressionLevel, 9);
  ZSTD_CCtx_setParameter(context.get(), ZSTD_c_minMatch, 7);
  ZSTD_CCtx_setParameter(context.get(), ZSTD_c_contentSizeFlag, 0);
  Bytes frame(ZSTD_compressBound(stream.size()));
  const std::size_t size =
      ZSTD_compress2(context.get(), frame.data(), frame.size(), stream.data(), stream.size());
  const ByteSpan stored = size < stream.size() ? ByteSpan(frame).first(size) : stream;
  out.WriteVarint(stream.size());
  out.WriteVarint(stored.size());
  out.Append(stored);
}

}  // namespace

LaneTarget ActiveLaneTarget() {
  const SimdLevel level = ActiveSimdLevel();
  const LaneTarget cap = level == SimdLevel::kAvx512 ? LaneTarget::kAvx512
                         : level == SimdLevel::kAvx2 ? LaneTarget::kAvx2
                                                     : LaneTarget::kPortable;
  return std::min(cap, BestLaneTarget());
}

std::optional<Bytes> EncodeTile(const TileLayout& tile, ByteSpan blocks) {
  assert(blocks.size() == tile.Size() && !blocks.empty() && tile.columns <= kTileSide &&
         tile.rows <= kTileSide);
  ByteWriter out;
  out.Write(Hash::Of(blocks).Short());
  if (IsAstc(tile.encoding)) {
    EncodeAstcTile(tile, blocks, out);
    return out.Take();
  }
  std::vector<BlockForm> forms(tile.Count());
  for (std::size_t block = 0; block < forms.size(); ++block) {
    const std::optional<BlockForm> form = FormOf(tile.encoding, &blocks[block * tile.BlockSize()]);
    if (!form) return std::nullopt;
    forms[block] = *form;
  }
  const LaneTarget target = ActiveLaneTarget();
  std::vector<LineKey> keys(forms.size());
  GALLEY_FOR_TARGET(target, SurveyBlocks)(tile, blocks.data(), forms.data(), keys.data());
  const std::vector<BlockPlan> plans = ChooseSources(tile, blocks, keys, forms);
  const int channels = ChannelsNeeded(tile, forms);
  RecordedSymbols record(tile);
  TileStreams streams;
  GALLEY_FOR_TARGET(target, RecordSymbols)(tile, channels, plans.data(), blocks.data(), record, streams);
  streams[TileStream::kEscapes] = record.escapes.Take();

  out.Write(static_cast<std::uint8_t>(channels));
  for (const Bytes& stream : streams.all) WriteStream(stream, out);
  GALLEY_FOR_TARGET(target, WriteSymbols)(record, tile.Lanes(), out);
  return out.Take();
}

}  // namespace galley
