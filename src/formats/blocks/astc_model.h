// The model of a tile of ASTC blocks. These are the tile's bytes:
//
//   u64      the first eight bytes of the hash of the decoded blocks
//   u64[3]   the first states of three rANS decoders, which take turns from one symbol to the next
//   u32[]    the words that those decoders read, in the order in which they need them
//
// Blocks come row by row. Each starts with its `AstcSource`, which says what follows. All odds are learnt
// from the tile's earlier blocks, so the tile has no tables. astc_odds.h says how symbols are coded, and
// astc_endpoint_model.h and astc_weight_model.h how they are predicted.
#pragma once

#include <optional>
#include <vector>

#include "formats/blocks/astc_endpoint_model.h"
#include "formats/blocks/astc_weight_model.h"
#include "formats/blocks/tile.h"

namespace galley {

/// No state of an entropy coder is less than this between symbols.
inline constexpr std::uint64_t kLeastAstcCoderState = std::uint64_t{1} << 31U;

using AstcCoderStates = std::array<std::uint64_t, 3>;
inline constexpr AstcCoderStates kEmptyAstcCoderStates = {kLeastAstcCoderState, kLeastAstcCoderState,
                                                          kLeastAstcCoderState};

using AstcBlockBytes = std::array<std::uint8_t, kAstcBlockSize>;

enum class AstcSource : std::uint8_t {
  kFields,  ///< The endpoint modes, the partition, the block mode, the endpoints and the weights follow.

  /// The endpoint modes, the partition and the endpoints are a neighbour's. The other fields follow.
  kLeftLines,
  kAboveLines,

  kLeft,  ///< The block is a copy.
  kAbove,
  kSameDistance,  ///< The block is a copy from as far back as the last far copy was.
  kFar,           ///< The block is a copy, and its distance in blocks follows.

  kSolid,  ///< The four channels of a solid block follow.
  kSolidHdr,
  kBytes,  ///< The block's bytes follow. Any block can be stored so.
};

/// How a tile stores one block. A decoder starts from a default plan, and the model fills it in.
struct AstcBlockPlan {
  AstcSource source = AstcSource::kFields;
  std::uint16_t distance = 0;  ///< For a far copy.
  std::uint8_t coarseness = 0;
  AstcBlock fields;  ///< Endpoint values that no subset uses are zero, because later blocks may read them.
  std::array<bool, 4> is_contracted{};  ///< For each subset, what `IsContracted` says of it.

  /// The whole block, if the source is `kBytes`. The channels of a solid block are its last eight bytes.
  AstcBlockBytes bytes{};
};

/// What the model keeps of a block for its neighbours.
struct AstcNeighbor {
  AstcBorders borders;
  AstcSource source = AstcSource::kBytes;

  // A block that has no fields takes the rest from the block to its left.

  std::uint8_t subsets = 1;
  std::uint16_t partition = 0;
  std::array<AstcEndpointMode, 4> endpoint_modes{};
  std::array<std::uint8_t, kMostAstcEndpointValues> endpoints{};
  AstcRange weight_range = AstcRange::k2;
  AstcEndpointMisses endpoint_misses{};
  std::array<std::uint16_t, 2> weight_misses{};
};

/// Returns the fields of a block that `PackAstcBlock` could have written, and that is legal at this side.
std::optional<AstcBlock> FieldsOf(const AstcBlockBytes& bytes, int side);

/// Returns the source that can code a solid block, or `kBytes` for any other block.
AstcSource SolidSourceOf(const AstcBlockBytes& bytes);

/// Returns the high bytes of a solid block's channels.
inline AstcColor SolidColorOf(const AstcBlockBytes& bytes) {
  return {bytes[9], bytes[11], bytes[13], bytes[15]};
}

/// Codes one tile. For each block in turn, call `Code` any number of times with a trial, then once with an
/// encoder or a decoder, and then call `Advance`. It is too large for a small stack.
class AstcTileModel {
 public:
  explicit AstcTileModel(const TileLayout& tile);

  /// Returns false if the plan is not a legal one, which can happen only to a decoder or a trial.
  template <typename Coder>
  [[nodiscard]] bool Code(Coder& coder, AstcBlockPlan& plan) {
    const auto group = [](const AstcNeighbor& neighbor) {
      return kSourceGroups[static_cast<std::size_t>(neighbor.source)];
    };
    plan.source = static_cast<AstcSource>(
        sources_[group(Left())][group(Above())].Code(coder, static_cast<unsigned>(plan.source)));
    if (plan.source <= AstcSource::kAboveLines) return CodeFields(coder, plan);
    if (plan.source == AstcSource::kFar) {
      plan.distance = static_cast<std::uint16_t>(distances_.Code(coder, plan.distance));
    } else if (plan.source == AstcSource::kSolid || plan.source == AstcSource::kSolidHdr) {
      CodeSolid(coder, plan);
    } else if (plan.source == AstcSource::kBytes) {
      for (std::uint8_t& byte : plan.bytes) byte = static_cast<std::uint8_t>(CodeBits(coder, 8, byte));
    }
    return plan.source <= AstcSource::kBytes;
  }

  /// Moves on to the next block. `bytes` are those of the block that `plan` has just coded.
  void Advance(const AstcBlockPlan& plan, const AstcBlockBytes& bytes);

  /// Returns how many blocks back the source of a copy is, or zero if the plan is not a copy.
  std::size_t DistanceOf(const AstcBlockPlan& plan) const {
    return plan.source == AstcSource::kLeft           ? 1
           : plan.source == AstcSource::kAbove        ? columns_
           : plan.source == AstcSource::kSameDistance ? far_distance_
           : plan.source == AstcSource::kFar          ? plan.distance
                                                      : 0;
  }

  /// At an edge of the tile, the one neighbour that a block has stands in for the other.
  const AstcNeighbor& Left() const { return *left_; }
  const AstcNeighbor& Above() const { return *above_; }

  int Side() const { return tables_.Side(); }

 private:
  static constexpr std::array<std::uint8_t, 10> kSourceGroups = {0, 1, 1, 2, 3, 4, 4, 5, 5, 0};

  template <typename Coder>
  bool CodeFields(Coder& coder, AstcBlockPlan& plan) {
    AstcBlock& block = plan.fields;
    const bool has_own_lines = plan.source == AstcSource::kFields;
    if (has_own_lines) {
      if (!CodeEndpointModes(coder, plan)) return false;
    } else {
      const AstcNeighbor& lender = plan.source == AstcSource::kLeftLines ? Left() : Above();
      block.subsets = lender.subsets;
      block.partition = lender.partition;
      block.endpoint_modes = lender.endpoint_modes;
      block.endpoints = lender.endpoints;
    }
    const std::optional<AstcWeightMode> mode = CodeBlockMode(coder, block);
    const std::optional<AstcRange> range = mode ? EndpointRangeOf(block) : std::nullopt;
    if (!mode || !range) return false;

    AstcNeighbor& own = *own_;
    own.endpoint_misses = Left().endpoint_misses;
    if (has_own_lines) CodeEndpoints(coder, *range, plan);
    const AstcLines lines = LinesOf(block);
    if constexpr (kIsTrial<Coder>) {
      if (!coder.AcceptsLines(plan, lines)) return false;
    }
    own.weight_misses = Left().weight_misses;
    for (std::size_t plane = 0; plane < mode->planes; ++plane) {
      const int miss =
          weights_.Code(coder,
                        {Left().borders.right, Above().borders.bottom, corner_, lines, *mode, plane,
                         Left().weight_misses[plane] + Above().weight_misses[plane], block_number_},
                        block);
      own.weight_misses[plane] = static_cast<std::uint16_t>(miss);
    }
    if constexpr (!kIsTrial<Coder>) KeepFields(block, *mode, lines);
    return true;
  }

  /// A subset's key has its endpoint mode, whether it is contracted, and whether another subset follows.
  template <typename Coder>
  bool CodeEndpointModes(Coder& coder, AstcBlockPlan& plan) {
    constexpr unsigned kContracted = 16;
    constexpr unsigned kHasNext = 32;
    AstcBlock& block = plan.fields;
    const auto group = [](const AstcNeighbor& neighbor) {
      const AstcEndpointMode mode = neighbor.endpoint_modes[0];
      return neighbor.subsets > 1      ? 0U
             : HasScale(mode)          ? 1U
             : IsGray(mode)            ? 2U
             : ValueCountOf(mode) == 6 ? 3U
                                       : 4U;
    };
    auto* odds = &first_endpoint_modes_[group(Left())][group(Above())];
    std::size_t count = 0;
    unsigned classes = 0;
    for (bool has_next = true; has_next; ++count) {
      if (count == block.endpoint_modes.size()) return false;
      const unsigned key = odds->Code(coder, static_cast<unsigned>(block.endpoint_modes[count]) |
                                                 (plan.is_contracted[count] ? kContracted : 0) |
                                                 (count + 1 < block.subsets ? kHasNext : 0));
      block.endpoint_modes[count] = static_cast<AstcEndpointMode>(key % 16);
      plan.is_contracted[count] = (key & kContracted) != 0;
      has_next = (key & kHasNext) != 0;
      classes |= 1U << (key % 16 / 4);
      odds = &later_endpoint_modes_[count > 0 ? 1 : 0][key % 16];
    }
    block.subsets = static_cast<std::uint8_t>(count);
    if (count > 1) block.partition = static_cast<std::uint16_t>(CodeBits(coder, 10, block.partition));
    // A block's endpoint modes must be of one class, or of two that are next to each other.
    return classes >> std::countr_zero(classes) <= 3;
  }

  /// Returns nothing if the mode is illegal, by itself or in this block.
  template <typename Coder>
  std::optional<AstcWeightMode> CodeBlockMode(Coder& coder, AstcBlock& block) {
    const std::size_t values =
        block.subsets > 1
            ? 3
            : static_cast<std::size_t>(std::max(ValueCountOf(block.endpoint_modes[0]) / 2 - 2, 0));
    const std::size_t ranges =
        (static_cast<std::size_t>(Left().weight_range) + static_cast<std::size_t>(Above().weight_range)) / 6;
    const unsigned key = block_modes_[values][ranges].Code(
        coder, block.mode_bits | unsigned{block.second_plane_channel} << 11U);
    block.mode_bits = static_cast<std::uint16_t>(key % 2048);
    block.second_plane_channel = static_cast<std::uint8_t>(key / 2048);
    const std::optional<AstcWeightMode> mode = WeightModeOf(block.mode_bits);
    return mode && FitsSide(block, Side()) && block.subsets + mode->planes <= 5 ? mode : std::nullopt;
  }

  template <typename Coder>
  void CodeEndpoints(Coder& coder, AstcRange range, AstcBlockPlan& plan) {
    AstcBlock& block = plan.fields;
    plan.coarseness = static_cast<std::uint8_t>(
        coarseness_[static_cast<std::size_t>(range) / 3].Code(coder, plan.coarseness));
    const AstcEndpointContext context = EndpointContext();
    std::uint8_t* values = block.endpoints.data();
    for (std::size_t subset = 0; subset < block.subsets; ++subset) {
      const AstcEndpointMode mode = block.endpoint_modes[subset];
      endpoints_.Code(
          coder, context,
          {subset, mode, range, plan.is_contracted[subset], block.subsets > 1, plan.coarseness, values},
          own_->endpoint_misses);
      values += ValueCountOf(mode);
    }
  }

  /// The high byte of each channel is predicted from the neighbours. The low byte usually repeats it.
  template <typename Coder>
  void CodeSolid(Coder& coder, AstcBlockPlan& plan) {
    const AstcEndpointContext context = EndpointContext();
    int change = 0;
    for (std::size_t channel = 0; channel < 4; ++channel) {
      std::uint8_t& low = plan.bytes[8 + 2 * channel];
      std::uint8_t& high = plan.bytes[9 + 2 * channel];
      const int nearby = (context.border[channel] + kAstcColorParts / 2) / kAstcColorParts;
      const int predicted = nearby + (channel < 3 ? change : 0);
      high = static_cast<std::uint8_t>(predicted + static_cast<int>(solid_highs_[channel].Code(
                                                       coder, static_cast<std::uint8_t>(high - predicted))));
      low = static_cast<std::uint8_t>(high ^ solid_lows_.Code(coder, low ^ high));
      change = high - nearby;
    }
  }

  AstcEndpointContext EndpointContext() const;
  void KeepFields(const AstcBlock& block, const AstcWeightMode& mode, const AstcLines& lines);
  void KeepBytes(const AstcBlockBytes& bytes);

  const AstcBorderTables& tables_;
  std::size_t columns_;
  std::size_t column_ = 0;
  std::uint32_t block_number_ = 0;
  std::size_t far_distance_ = 0;

  /// Two rows of blocks, which take turns, and then a stand-in for the first block's neighbours.
  std::vector<AstcNeighbor> rows_;
  std::size_t row_start_ = 0;
  AstcNeighbor* own_;
  const AstcNeighbor* left_;
  const AstcNeighbor* above_;
  AstcColor corner_{};

  /// Running sums over the lines of recent blocks: for each channel, its span times that of its guide, and
  /// the square of its guide's span.
  std::array<std::array<int, 2>, 4> recent_spans_{};

  template <typename T, std::size_t Rows, std::size_t Columns>
  using Table = std::array<std::array<T, Columns>, Rows>;

  Table<AstcKeyOdds<4, 10>, 6, 6> sources_;
  AstcKeyOdds<14, 64> distances_;
  Table<AstcKeyOdds<6, 32>, 5, 5> first_endpoint_modes_;
  Table<AstcKeyOdds<6, 32>, 2, 16> later_endpoint_modes_;
  Table<AstcKeyOdds<13, 160>, 4, 4> block_modes_;
  std::array<AstcKeyOdds<2, 4>, kAstcRangeCount / 3> coarseness_;
  std::array<AstcKeyOdds<8, 64>, 4> solid_highs_;
  AstcKeyOdds<8, 16> solid_lows_;
  AstcEndpointModel endpoints_;
  AstcWeightModel weights_;
};

}  // namespace galley
