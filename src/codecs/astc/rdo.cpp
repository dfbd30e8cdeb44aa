// Blocks are chosen row by row, with the pak codec's model running alongside, so each candidate's bits are
// those that a pak will spend on it. The plain encoder gives each block a seed, whose mode already suits the
// price of a bit. The candidates are the seed, the seed with its values rounded towards their predictions,
// copies of the neighbours, new weights on the neighbours' lines, and a solid colour. The best then has its
// lines fitted to its weights, and is rounded once more.
#include "codecs/astc/rdo.h"

#include <cmath>
#include <limits>
#include <memory>

#include "base/byte_io.h"
#include "codecs/astc/rdo_trial.h"
#include "codecs/astc/tile_plan.h"
#include "codecs/rdo_tolerance.h"

namespace galley::astc {
namespace {

/// The plain encoder is given this share of a block's price, because rounding then saves more bits.
constexpr float kSeedPriceShare = 0.7F;

/// Endpoints are rounded to steps of at most this times the square root of a bit's price over their
/// importance.
constexpr float kEndpointStep = 4.5F;

/// A candidate for one block.
struct Choice {
  AstcBlockPlan plan;
  AstcTexels<AstcColor> texels{};
  float bits = 0;
  float cost = std::numeric_limits<float>::infinity();
};

/// What is kept of the block that was chosen.
struct Chosen {
  std::optional<AstcBlock> fields;  ///< Nothing for a solid block.
  AstcTexels<AstcColor> texels{};
};

AstcTexels<AstcColor> TexelsOf(const AstcColor& solid) {
  AstcTexels<AstcColor> texels;
  texels.fill(ColorAt({solid, solid}, 0));
  return texels;
}

Chosen ChosenOf(const AstcBlockBytes& bytes, int side) {
  if (const std::optional<AstcBlock> fields = UnpackAstcBlock(bytes); fields && FitsSide(*fields, side))
    return {fields, DecodeAstcTexels(*fields, side)};
  return {std::nullopt, TexelsOf(SolidColorOf(bytes))};
}

IdealLines IdealLinesOf(const AstcBlock& block) {
  const AstcLines lines = LinesOf(block);
  IdealLines ideal{};
  for (std::size_t subset = 0; subset < block.subsets; ++subset) {
    for (std::size_t end = 0; end < 2; ++end)
      std::ranges::copy(lines[subset][end], ideal[subset][end].begin());
  }
  return ideal;
}

/// The search for one block.
class BlockSearch {
 public:
  BlockSearch(AstcTileModel& model, const RdoTarget& target, float price)
      : model_(model), target_(target), price_(price) {}

  const Choice& Best() const { return best_; }

  /// `least_bits` is a guess that spares counting the bits of a candidate that cannot win.
  void TryAsItIs(AstcBlockPlan plan, const AstcTexels<AstcColor>& texels, float least_bits = 0) {
    const float error = target_.ErrorOf(texels);
    CountingTrial trial;
    if (error + price_ * least_bits < best_.cost && model_.Code(trial, plan))
      Offer(plan, texels, error, trial.bits);
  }

  void TrySolid() {
    const AstcColor mean = target_.Mean();
    AstcBlockPlan plan = {.source = AstcSource::kSolid};
    const auto wide = [&](std::size_t channel) { return static_cast<std::uint16_t>(257 * mean[channel]); };
    PackSolidAstcBlock({wide(0), wide(1), wide(2), wide(3)}, false, plan.bytes);
    TryAsItIs(plan, TexelsOf(mean));
  }

  /// Tries the modes and the partition of `shape`, with endpoints near `lines`.
  void TryRounded(const AstcBlock& shape, const IdealLines& lines) {
    AstcBlockPlan plan = PlanAstcFields(shape);
    const float wanted_step =
        kEndpointStep * std::sqrt(price_ / RoundingTrial::EndpointImportance(target_, shape.subsets));
    float step = 255 / static_cast<float>(LevelsOf(EndpointRangeOf(shape).value_or(AstcRange::k256)) - 1);
    if (step <= wanted_step) {
      // Offsets and blue contraction only give finer steps, and naming them takes bits.
      plan.is_contracted = {};
      for (AstcEndpointMode& mode : plan.fields.endpoint_modes) {
        if (HasOffsets(mode)) mode = static_cast<AstcEndpointMode>(static_cast<int>(mode) - 1);
      }
    }
    for (; plan.coarseness < kMostAstcCoarseness && 2 * step <= wanted_step; step *= 2) ++plan.coarseness;
    Round(plan, lines);
  }

  /// Tries new weights on the lines of a neighbour, in its block mode.
  void TryLinesOf(const AstcBlock& neighbor, AstcSource source) {
    Round({.source = source, .fields = neighbor}, {});
  }

 private:
  void Round(AstcBlockPlan plan, const IdealLines& lines) {
    RoundingTrial trial(target_, lines, plan.fields.subsets, price_, best_.cost);
    if (!model_.Code(trial, plan)) return;
    const AstcTexels<AstcColor> texels = DecodeAstcTexels(plan.fields, target_.Side());
    Offer(plan, texels, target_.ErrorOf(texels), trial.Bits());
  }

  void Offer(const AstcBlockPlan& plan, const AstcTexels<AstcColor>& texels, float error, float bits) {
    const float cost = error + price_ * bits;
    if (cost < best_.cost) best_ = {plan, texels, bits, cost};
  }

  AstcTileModel& model_;
  const RdoTarget& target_;
  float price_;
  Choice best_;
};

/// Tells the model of a block, and keeps none of its symbols.
struct ModelTeacher {
  static constexpr AstcCoderRole kRole = AstcCoderRole::kEncoder;
  void Take(AstcSlots) {}
};

class TileSearch {
 public:
  /// `blocks` has the seeds, each of which is replaced by the block that is chosen.
  TileSearch(const TileLayout& tile, std::span<std::uint8_t> blocks)
      : tile_(tile), blocks_(blocks), model_(tile), row_(tile.columns) {}

  /// Keeps the block that is at `distance` before this one, or with no distance the seed.
  void Keep(std::size_t block, std::size_t distance) {
    const AstcBlockBytes bytes = BytesAt(block - distance);
    const std::size_t column = block % tile_.columns;
    const Chosen chosen = distance == 1 && column > 0 ? row_[column - 1]
                          : distance == tile_.columns ? row_[column]
                                                      : ChosenOf(bytes, model_.Side());
    Commit(block, bytes, chosen, distance);
  }

  void Choose(std::size_t block, const RdoTarget& target, float price) {
    const std::optional<AstcBlock> seed = UnpackAstcBlock(BytesAt(block));
    if (!seed) return Keep(block, 0);
    const std::size_t column = block % tile_.columns;
    struct Neighbor {
      const Chosen* chosen;
      std::size_t distance;
      AstcSource lines_source;
    };
    const std::array<Neighbor, 2> neighbors = {
        {{column > 0 ? &row_[column - 1] : nullptr, 1, AstcSource::kLeftLines},
         {block >= tile_.columns ? &row_[column] : nullptr, tile_.columns, AstcSource::kAboveLines}}};
    BlockSearch search(model_, target, price);
    search.TryRounded(*seed, IdealLinesOf(*seed));
    search.TryAsItIs(PlanAstcFields(*seed), DecodeAstcTexels(*seed, target.Side()), search.Best().bits);
    search.TrySolid();
    for (const auto& [chosen, distance, lines_source] : neighbors) {
      if (chosen == nullptr) continue;
      search.TryAsItIs(PlanAstcCopy(model_, distance), chosen->texels);
      if (chosen->fields) search.TryLinesOf(*chosen->fields, lines_source);
    }
    if (search.Best().plan.source == AstcSource::kFields) {
      const AstcBlock fields = search.Best().plan.fields;
      search.TryRounded(fields, target.FitLines(fields));
    }

    const Choice& best = search.Best();
    if (const std::size_t distance = model_.DistanceOf(best.plan); distance > 0) return Keep(block, distance);
    const bool is_solid = best.plan.source == AstcSource::kSolid;
    AstcBlockBytes bytes = best.plan.bytes;
    if (!is_solid) PackAstcBlock(best.plan.fields, bytes);
    Commit(block, bytes, {is_solid ? std::nullopt : std::optional(best.plan.fields), best.texels}, 0);
  }

 private:
  AstcBlockBytes BytesAt(std::size_t block) const {
    return LoadAt<AstcBlockBytes>(blocks_, block * kAstcBlockSize);
  }

  /// The model must see what it will see in `EncodeTile`, which finds copies by their bytes.
  void Commit(std::size_t block, const AstcBlockBytes& bytes, const Chosen& chosen, std::size_t distance) {
    if (block >= tile_.columns && BytesAt(block - tile_.columns) == bytes) distance = tile_.columns;
    if (block % tile_.columns > 0 && BytesAt(block - 1) == bytes) distance = 1;
    std::ranges::copy(bytes, &blocks_[block * kAstcBlockSize]);
    row_[block % tile_.columns] = chosen;
    AstcBlockPlan plan = PlanAstcBlock(model_, bytes, distance);
    ModelTeacher teacher;
    [[maybe_unused]] const bool is_legal = model_.Code(teacher, plan);
    assert(is_legal);
    model_.Advance(plan, bytes);
  }

  TileLayout tile_;
  std::span<std::uint8_t> blocks_;
  AstcTileModel model_;

  /// The blocks of this row up to the present one, and from there on those of the row above.
  std::vector<Chosen> row_;
};

}  // namespace
}  // namespace galley::astc

namespace galley {

void EncodeAstcTileWithRdo(const AstcEncoding& encoding, const RdoGoal& goal, const Image& pixels,
                           std::span<std::uint8_t> out) {
  const std::uint32_t side = encoding.side;
  const Extent size = pixels.Size().InBlocks(side);
  const TileLayout tile = {AstcEncodingOf(side), size.width, size.height};
  assert(goal.level > 0 && tile.columns <= kTileSide && tile.rows <= kTileSide && out.size() == tile.Size());
  const Pixel channels = encoding.channels == AstcChannels::kRgba ? ~0U : MakePixel(255, 255, 0, 0);
  const std::vector<Pixel> blocks = GatherBlocks(tile, pixels, channels);
  std::vector<float> prices = MeasureTolerances(tile, blocks, channels, goal);
  const std::vector<std::uint16_t> repeats = ShareAmongRepeats(tile, blocks, prices);

  std::vector<float> seed_prices(prices.size());
  std::ranges::transform(prices, seed_prices.begin(),
                         [](float price) { return astc::kSeedPriceShare * price; });
  ForEachStrip(out, kAstcBlockSize, [&](std::size_t first, std::size_t count, std::span<std::uint8_t> own) {
    EncodeAstcStrip(encoding, MakeStrip({&pixels, 1}, first, count, side),
                    std::span(seed_prices).subspan(first, count), own);
  });

  const auto search = std::make_unique<astc::TileSearch>(tile, out);
  for (std::size_t block = 0; block < tile.Count(); ++block) {
    if (repeats[block] != 0) {
      search->Keep(block, repeats[block]);
    } else {
      const std::span own = std::span(blocks).subspan(block * PixelStrideOf(tile), std::size_t{side} * side);
      search->Choose(block, astc::RdoTarget(own, tile.BlockSide(), encoding.channels), prices[block]);
    }
  }
}

Image PixelsOfAstcTile(const TileLayout& tile, ByteSpan blocks) {
  const auto side = static_cast<std::uint32_t>(tile.BlockSide());
  Image image({side * tile.columns, side * tile.rows});
  for (std::size_t block = 0; block < tile.Count(); ++block) {
    const AstcTexels<AstcColor> texels =
        astc::ChosenOf(LoadAt<AstcBlockBytes>(blocks, block * kAstcBlockSize), tile.BlockSide()).texels;
    for (std::size_t i = 0; i < std::size_t{side} * side; ++i) {
      const auto of = [&](std::size_t channel) {
        return static_cast<std::uint32_t>(texels[i][channel] + 32) / 64;
      };
      image.Row(block / tile.columns * side + i / side)[block % tile.columns * side + i % side] =
          MakePixel(of(0), of(1), of(2), of(3));
    }
  }
  return image;
}

}  // namespace galley
