// The sample is drawn by priority sampling (Duffield, Lund and Thorup, 2007): each tile gets its stored size
// over a number that its hash gives, and those with the highest results are taken. That favours the tiles
// that matter, and an edit to one tile leaves the rest of the sample as it was, so the cache has it.
#include "pack/rdo_estimate.h"

#include <algorithm>

#include "base/serial.h"
#include "codecs/astc/rdo.h"
#include "codecs/rdo.h"

namespace galley {
namespace {

constexpr std::array kLevels = {25, 50, 75};

/// The sample is a quarter of the tiles, within these limits.
constexpr std::size_t kLeastSampleSize = 6;
constexpr std::size_t kMostSampleSize = 48;

/// The part of a tile that is tried, in blocks.
constexpr Extent kTrialWindow = {42, 32};

/// The share of a tile's bytes that is left at each of `kLevels`.
using Shares = std::array<float, kLevels.size()>;
constexpr Shares kUnchanged = {1, 1, 1};

struct SampledTile {
  const ManifestAsset* asset = nullptr;
  StoredTile tile;
  double priority = 0;
  Shares shares = kUnchanged;
};

/// Returns the window of the tile that has the most variety. The rest of it is like that, or costs next to
/// nothing.
Bytes BusiestWindow(ByteSpan cooked, const ChunkPlace& tile, const TileLayout& window) {
  const std::size_t block_size = window.BlockSize();
  ChunkPlace place = {.size = static_cast<std::uint32_t>(window.Size()),
                      .pitch = tile.pitch,
                      .rows = static_cast<std::uint16_t>(window.rows)};
  Bytes busiest;
  std::size_t most = 0;
  for (std::size_t top = 0; top + window.rows <= tile.rows; top += window.rows) {
    for (std::size_t left = 0; left + place.RowSize() <= tile.RowSize(); left += place.RowSize()) {
      place.offset = tile.offset + top * tile.pitch + left;
      Bytes blocks = RowsOf(cooked, place);
      std::size_t changes = 1;
      for (std::size_t at = block_size; at < blocks.size(); at += block_size)
        changes += std::memcmp(&blocks[at], &blocks[at - block_size], block_size) != 0 ? 1 : 0;
      if (changes > most) busiest = std::move(blocks);
      most = std::max(most, changes);
    }
  }
  return busiest;
}

/// Encodes one window of cooked blocks again, at any level.
class WindowEncoder {
 public:
  WindowEncoder(const TileLayout& window, BlockContent content, ByteSpan blocks)
      : format_(RdoFormatOf(window.encoding)),
        astc_{static_cast<std::uint32_t>(window.BlockSide())},
        content_(content),
        pixels_(format_ ? DecodeBlocks(*format_, blocks, {4 * window.columns, 4 * window.rows})
                        : PixelsOfAstcTile(window, blocks)) {
    // ASTC stores the two channels of a normal map as gray and alpha.
    const auto is_gray = [](Pixel pixel) {
      return ChannelOf(pixel, 0) == ChannelOf(pixel, 1) && ChannelOf(pixel, 1) == ChannelOf(pixel, 2);
    };
    if (format_ || content != BlockContent::kNormals || !std::ranges::all_of(pixels_.Pixels(), is_gray))
      return;
    astc_.channels = AstcChannels::kRedGreen;
    for (Pixel& pixel : pixels_.Pixels()) pixel = MakePixel(ChannelOf(pixel, 0), ChannelOf(pixel, 3), 0);
  }

  void Encode(int level, std::span<std::uint8_t> out) const {
    // ASTC's blocks have lost some of the source's grain, which lowers their tolerance. Measured on the
    // mobile textures of a small game, a level a quarter higher makes up for that.
    if (!format_) return EncodeAstcTileWithRdo(astc_, {level * 5 / 4, content_}, pixels_, out);
    // BC1's own error lets the real search move much further from the plain blocks than it moves from a
    // picture that those blocks hold exactly. Measured on the benchmark's pictures, a level half as high
    // again makes up for that.
    const bool has_coarse_colors = *format_ == BlockFormat::kBc1 || *format_ == BlockFormat::kBc3;
    EncodeTileWithRdo(*format_, Quality::kNormal, {level * (has_coarse_colors ? 3 : 2) / 2, content_},
                      pixels_, out);
  }

 private:
  std::optional<BlockFormat> format_;  ///< Nothing for ASTC.
  AstcEncoding astc_;
  BlockContent content_;
  Image pixels_;
};

/// The cooked blocks stand in for the picture that they were made from.
Shares TryLevels(ByteSpan cooked, std::span<const BlockGrid> grids, const ChunkPlace& tile, int level_now) {
  const auto after = std::ranges::upper_bound(grids, ByteSize{tile.offset}, {}, &BlockGrid::start);
  if (after == grids.begin()) return kUnchanged;
  const BlockGrid& grid = after[-1];
  if (!(IsAstc(grid.encoding) || RdoFormatOf(grid.encoding)) || grid.content == BlockContent::kFixed)
    return kUnchanged;

  const TileLayout window = {
      grid.encoding,
      std::min(kTrialWindow.width, static_cast<std::uint32_t>(tile.RowSize() / grid.block_size)),
      std::min<std::uint32_t>(kTrialWindow.height, tile.rows)};
  Bytes blocks = BusiestWindow(cooked, tile, window);
  const WindowEncoder encoder(window, grid.content, blocks);
  const auto size_of_blocks = [&] {
    return static_cast<float>(CompressedSize(window, blocks, Compression().level));
  };
  const float size_now = size_of_blocks();
  Shares shares = kUnchanged;
  for (std::size_t i = 0; i < kLevels.size(); ++i) {
    if (kLevels[i] <= level_now) continue;
    encoder.Encode(kLevels[i], blocks);
    shares[i] = std::min(size_of_blocks() / size_now, 1.0F);
  }
  return shares;
}

/// `tiles` all belong to one asset.
void FindShares(std::span<SampledTile> tiles, int level_now, const CookedAssets& cooked) {
  const ManifestAsset& asset = *tiles.front().asset;
  std::optional<Result<Bytes>> bytes;
  for (SampledTile& sampled : tiles) {
    const Hash key = HashOfPacked(std::string_view("rdo trial"), CompressorVersion(), cooked.FinderOf(asset),
                                  sampled.tile.digest, level_now, BytesOf(std::span<const int>(kLevels)));
    if (const std::optional<Bytes> known = cooked.cache != nullptr ? cooked.cache->Get(key) : std::nullopt) {
      sampled.shares = LoadAt<Shares>(*known, 0);
      continue;
    }
    if (!bytes) bytes = cooked.Read(asset);
    if (!*bytes) return;
    sampled.shares = TryLevels(**bytes, cooked.BlocksOf(asset, **bytes), sampled.tile.place, level_now);
    if (cooked.cache != nullptr) cooked.cache->Put(key, BytesOf(std::span<const float>(sampled.shares)));
  }
}

}  // namespace

std::vector<RdoSaving> EstimateRdoSavings(const PackReport& report, const CookedAssets& cooked,
                                          const RdoLevelOf& level_of, ThreadPool& pool) {
  std::vector<SampledTile> sample;
  for (const PackReport::Asset& packed : report.assets) {
    for (const StoredTile& tile : packed.tiles) {
      const double luck =
          static_cast<double>(HashOfPacked(packed.asset.id, tile.digest).Short() % (1U << 30U) + 1) /
          (1U << 30U);
      sample.push_back({&packed.asset, tile, static_cast<double>(tile.stored.bytes) / luck});
    }
  }
  const std::size_t sample_size = std::clamp(sample.size() / 4, kLeastSampleSize, kMostSampleSize);
  std::ranges::stable_sort(sample, std::greater(), &SampledTile::priority);
  // A sampled tile stands for its own size, or for the priority of the first tile that was left out if that
  // is more.
  const double least_weight = sample.size() > sample_size ? sample[sample_size].priority : 0;
  double total = 0;
  for (const SampledTile& each : sample) total += static_cast<double>(each.tile.stored.bytes);
  sample.resize(std::min(sample.size(), sample_size));

  std::ranges::stable_sort(sample, {}, &SampledTile::asset);
  std::vector<std::span<SampledTile>> by_asset;
  for (auto first = sample.begin(); first != sample.end(); first += std::ssize(by_asset.back()))
    by_asset.emplace_back(first, std::ranges::upper_bound(sample, first->asset, {}, &SampledTile::asset));
  std::vector<int> levels_now(by_asset.size());
  std::ranges::transform(by_asset, levels_now.begin(),
                         [&](std::span<SampledTile> tiles) { return level_of(*tiles.front().asset); });
  pool.ParallelFor(by_asset.size(), [&](std::size_t i) {
    if (levels_now[i] < kLevels.back()) FindShares(by_asset[i], levels_now[i], cooked);
  });

  std::vector<RdoSaving> savings;
  for (std::size_t level = 0; level < kLevels.size(); ++level) {
    double weights = 0;
    double saved = 0;
    for (const SampledTile& each : sample) {
      const double weight = std::max(static_cast<double>(each.tile.stored.bytes), least_weight);
      weights += weight;
      saved += weight * (1 - each.shares[level]);
    }
    if (saved > 0) savings.push_back({kLevels[level], {static_cast<std::uint64_t>(total * saved / weights)}});
  }
  return savings;
}

}  // namespace galley
