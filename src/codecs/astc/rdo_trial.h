// Trials that run a candidate block through the pak codec's model, to count its bits and to round its values.
#pragma once

#include "codecs/astc/rdo_target.h"
#include "formats/blocks/astc_model.h"

namespace galley::astc {

/// Returns the bits that a symbol with these slots takes, to within a hundredth.
inline float BitsOf(AstcSlots slots) {
  // A float's bits are a piecewise linear logarithm, and a parabola takes out most of that line's error.
  constexpr float kUnit = 1.0F / (1U << 23U);
  const auto word = std::bit_cast<std::int32_t>(static_cast<float>(static_cast<int>(slots.count)));
  const float fraction = static_cast<float>(word & 0x7f'ffff) * kUnit;
  return static_cast<float>(((127 + static_cast<int>(kAstcSlotBits)) << 23) - word) * kUnit -
         0.346F * fraction * (1 - fraction);
}

/// Counts the bits of a block as it is.
struct CountingTrial {
  static constexpr AstcCoderRole kRole = AstcCoderRole::kTrial;

  void Take(AstcSlots slots) { bits += BitsOf(slots); }
  static int ChooseEndpoint(const AstcEndpointOdds&, const AstcEndpointSymbol&, int number) { return number; }
  static bool AcceptsLines(const AstcBlockPlan&, const AstcLines&) { return true; }
  static int ChooseWeight(const AstcWeightOdds&, std::size_t, int rank) { return rank; }

  float bits = 0;
};

struct WeightReach;

/// Chooses each endpoint value and weight as the model comes to it, by its error plus the price of its bits.
class RoundingTrial {
 public:
  static constexpr AstcCoderRole kRole = AstcCoderRole::kTrial;

  /// `lines` are what the endpoints aim at. The trial gives up once its cost is sure to reach `cost_to_beat`.
  RoundingTrial(const RdoTarget& target, const IdealLines& lines, std::size_t subsets, float price,
                float cost_to_beat);

  /// Returns the squared error that moving one channel of an endpoint by one step adds to a block.
  static float EndpointImportance(const RdoTarget& target, std::size_t subsets);

  float Bits() const { return bits_; }

  void Take(AstcSlots slots) { bits_ += BitsOf(slots); }
  int ChooseEndpoint(const AstcEndpointOdds& odds, const AstcEndpointSymbol& symbol, int number) const;
  bool AcceptsLines(const AstcBlockPlan& plan, const AstcLines& lines);
  int ChooseWeight(const AstcWeightOdds& odds, std::size_t index, int rank);

 private:
  /// The fit of one plane's grid to its texels. Weights are from 0 to 64.
  struct PlaneFit {
    AstcTexels<float> importances;  ///< The squared error that a texel gets for each step of its weight.
    AstcTexels<float> misses;       ///< A texel's ideal weight, less the one that `weights` give it.
    AstcTexels<float> weights;
    AstcTexels<float> curvatures;  ///< The squared error that a weight adds for each step that it moves.
  };

  /// Sets `fit.importances`, sets `fit.misses` to the ideal weights, and returns the error that no weights
  /// mend.
  float Project(const AstcBlock& block, const AstcLines& lines, const AstcTexels<std::uint8_t>& subsets,
                std::size_t plane, PlaneFit& fit) const;
  void FitGrid(PlaneFit& fit) const;
  float IdealWeight(const PlaneFit& fit, std::size_t weight) const;
  void MoveWeight(PlaneFit& fit, std::size_t weight, float to) const;

  const RdoTarget& target_;
  const IdealLines& lines_;
  float endpoint_importance_;
  float price_;
  float cost_to_beat_;
  float bits_ = 0;

  // These are set by `AcceptsLines`.

  AstcWeightMode mode_;
  const AstcLevels* levels_ = nullptr;
  const WeightReach* reach_ = nullptr;  ///< Null if the grid has a weight for each texel.
  std::array<PlaneFit, 2> fits_;
};

}  // namespace galley::astc
