#include "codecs/astc/rdo_trial.h"

#include <memory>

#include "codecs/astc/tile_plan.h"

namespace galley::astc {

/// For each weight of a grid, the texels that take a share of it.
struct WeightReach {
  struct Share {
    std::uint32_t texel = 0;
    float share = 0;
  };

  WeightReach(const AstcWeightMode& mode, int side) {
    const AstcTexels<AstcTexelInfill>& infill = InfillOf(mode, side);
    for (std::size_t weight = 0; weight < std::size_t{mode.width} * mode.height; ++weight) {
      for (std::uint32_t texel = 0; texel < static_cast<std::uint32_t>(side * side); ++texel) {
        for (std::size_t i = 0; i < 4; ++i) {
          if (infill[texel].weights[i] == weight && infill[texel].shares[i] > 0)
            shares.push_back({texel, static_cast<float>(infill[texel].shares[i]) / 16});
        }
      }
      starts[weight + 1] = static_cast<std::uint16_t>(shares.size());
    }
  }

  /// Any thread.
  static const WeightReach& Of(const AstcWeightMode& mode, int side) {
    constexpr std::size_t kSides = kLargestAstcSide + 1;
    thread_local std::array<std::unique_ptr<WeightReach>, kSides * kSides * kSides> known;
    std::unique_ptr<WeightReach>& reach =
        known[(static_cast<std::size_t>(side) * kSides + mode.width) * kSides + mode.height];
    if (!reach) reach = std::make_unique<WeightReach>(mode, side);
    return *reach;
  }

  std::span<const Share> SharesOf(std::size_t weight) const {
    return {shares.data() + starts[weight], shares.data() + starts[weight + 1]};
  }

  std::vector<Share> shares;
  std::array<std::uint16_t, kMostAstcWeights + 1> starts{};
};

namespace {

/// The weights make up for a part of an endpoint's error, and the extra weight of a block's mean error adds
/// to it. This is what remains, for each texel of the subset.
constexpr float kEndpointImportance = 0.5F;

/// A trial assumes that the weights will take at least this many bits each.
constexpr float kLeastWeightBits = 0.8F;

/// Returns the cheapest value from `nearest` towards the likeliest one. `error_of` gives a value's error.
template <typename Odds>
int CheapestValue(const Odds& odds, int nearest, float price, const auto& error_of) {
  const int likeliest = odds.Likeliest();
  const int step = nearest < likeliest ? 1 : -1;
  const auto cost_of = [&](int value) { return error_of(value) + price * BitsOf(odds.SlotsOf(value)); };
  if (nearest == likeliest) return nearest;
  int best = nearest;
  for (float least = cost_of(best); best != likeliest; best += step) {
    const float cost = cost_of(best + step);
    if (cost >= least) break;
    least = cost;
  }
  return best;
}

}  // namespace

RoundingTrial::RoundingTrial(const RdoTarget& target, const IdealLines& lines, std::size_t subsets,
                             float price, float cost_to_beat)
    : target_(target),
      lines_(lines),
      endpoint_importance_(EndpointImportance(target, subsets)),
      price_(price),
      cost_to_beat_(cost_to_beat) {}

float RoundingTrial::EndpointImportance(const RdoTarget& target, std::size_t subsets) {
  return kEndpointImportance * static_cast<float>(target.Count()) / static_cast<float>(subsets);
}

int RoundingTrial::ChooseEndpoint(const AstcEndpointOdds& odds, const AstcEndpointSymbol& symbol,
                                  int /*number*/) const {
  if (symbol.channel == 3 && target_.HasFixedAlpha()) return target_.Texel(0)[3] == 0 ? 0 : odds.Last();
  const float values_in_step = static_cast<float>(symbol.gain) / (256 * kAstcOne);
  const float change = lines_[symbol.subset][symbol.end][symbol.channel] -
                       static_cast<float>(symbol.predicted) / kAstcColorParts;
  const float ideal = static_cast<float>(symbol.mean) / kAstcOne + change * values_in_step;
  const float importance =
      endpoint_importance_ *
      static_cast<float>(symbol.is_gray ? target_.Counted()[0] + 1 + target_.Counted()[2] : 1) /
      (values_in_step * values_in_step);
  const auto nearest = static_cast<int>(std::clamp(ideal + 0.5F, 0.0F, static_cast<float>(odds.Last())));
  return CheapestValue(odds, nearest, price_, [&](int value) {
    const float error = static_cast<float>(value) - ideal;
    return importance * error * error;
  });
}

bool RoundingTrial::AcceptsLines(const AstcBlockPlan& plan, const AstcLines& lines) {
  const AstcBlock& block = plan.fields;
  // Rounding can turn a short line round, and its values then mean other colours than they were chosen for.
  if (plan.source == AstcSource::kFields && PlanAstcFields(block).is_contracted != plan.is_contracted)
    return false;
  mode_ = WeightModeOfLegal(block);
  const AstcTexels<std::uint8_t> subsets = SubsetsOfTexels(block, target_.Side());
  float least_cost = price_ * (bits_ + kLeastWeightBits * static_cast<float>(mode_.Count()));
  for (std::size_t plane = 0; plane < mode_.planes; ++plane)
    least_cost += Project(block, lines, subsets, plane, fits_[plane]);
  if (least_cost >= cost_to_beat_) return false;
  levels_ = &WeightLevels(mode_.range);
  reach_ = std::size_t{mode_.width} * mode_.height == target_.Count()
               ? nullptr
               : &WeightReach::Of(mode_, target_.Side());
  for (std::size_t plane = 0; plane < mode_.planes && reach_ != nullptr; ++plane) FitGrid(fits_[plane]);
  return true;
}

float RoundingTrial::Project(const AstcBlock& block, const AstcLines& lines,
                             const AstcTexels<std::uint8_t>& subsets, std::size_t plane,
                             PlaneFit& fit) const {
  AstcColor counted = target_.Counted();
  for (std::size_t channel = 0; channel < 4 && mode_.planes == 2; ++channel) {
    if ((channel == block.second_plane_channel) != (plane == 1)) counted[channel] = 0;
  }
  std::array<AstcColor, 4> directions{};
  std::array<float, 4> lengths{};
  std::array<float, 4> inverses{};
  for (std::size_t subset = 0; subset < block.subsets; ++subset) {
    int length = 0;
    for (std::size_t channel = 0; channel < 4; ++channel) {
      const int span = counted[channel] * (lines[subset][1][channel] - lines[subset][0][channel]);
      directions[subset][channel] = static_cast<std::int16_t>(span);
      length += span * span;
    }
    // The small addition lets a line of no length be divided by.
    lengths[subset] = static_cast<float>(length) + 0.01F;
    inverses[subset] = 1 / lengths[subset];
  }
  float off_lines = 0;
  for (std::size_t i = 0; i < target_.Count(); ++i) {
    const std::size_t subset = subsets[i];
    int along = 0;
    int square = 0;
    for (std::size_t channel = 0; channel < 4; ++channel) {
      const int offset = counted[channel] * (target_.Texel(i)[channel] - lines[subset][0][channel]);
      along += offset * directions[subset][channel];
      square += offset * offset;
    }
    const float place = static_cast<float>(along) * inverses[subset];
    const float within = std::min(std::max(place, 0.0F), 1.0F);
    off_lines +=
        static_cast<float>(square) + within * (within * lengths[subset] - 2 * static_cast<float>(along));
    fit.misses[i] = 64 * place;
    fit.importances[i] = lengths[subset] * (1.0F / (64 * 64));
  }
  return off_lines;
}

void RoundingTrial::FitGrid(PlaneFit& fit) const {
  // Each weight starts as the mean of its texels. One sweep of Gauss-Seidel then sharpens the grid, and the
  // choice of the weights is a second sweep.
  const std::size_t count = std::size_t{mode_.width} * mode_.height;
  AstcTexels<float> means;
  for (std::size_t weight = 0; weight < count; ++weight) {
    float sum = 0;
    float total = 0;
    float curvature = 0;
    for (const auto& [texel, share] : reach_->SharesOf(weight)) {
      const float importance = share * fit.importances[texel];
      sum += importance * fit.misses[texel];
      total += importance;
      curvature += importance * share;
    }
    means[weight] = std::clamp(sum / total, 0.0F, 64.0F);
    fit.curvatures[weight] = curvature;
    fit.weights[weight] = 0;
  }
  for (std::size_t weight = 0; weight < count; ++weight) MoveWeight(fit, weight, means[weight]);
  for (std::size_t weight = count; weight-- > 0;)
    MoveWeight(fit, weight, std::clamp(IdealWeight(fit, weight), 0.0F, 64.0F));
}

float RoundingTrial::IdealWeight(const PlaneFit& fit, std::size_t weight) const {
  float pull = 0;
  for (const auto& [texel, share] : reach_->SharesOf(weight))
    pull += share * fit.importances[texel] * fit.misses[texel];
  return fit.weights[weight] + pull / fit.curvatures[weight];
}

void RoundingTrial::MoveWeight(PlaneFit& fit, std::size_t weight, float to) const {
  const float change = to - std::exchange(fit.weights[weight], to);
  for (const auto& [texel, share] : reach_->SharesOf(weight)) fit.misses[texel] -= share * change;
}

int RoundingTrial::ChooseWeight(const AstcWeightOdds& odds, std::size_t index, int /*rank*/) {
  PlaneFit& fit = fits_[index & (mode_.planes - 1U)];
  const std::size_t weight = index >> (mode_.planes - 1U);
  const float ideal = reach_ != nullptr ? IdealWeight(fit, weight) : fit.misses[weight];
  const float curvature = reach_ != nullptr ? fit.curvatures[weight] : fit.importances[weight];
  const auto value_of = [&](int rank) {
    return static_cast<float>(levels_->value_of_rank[static_cast<std::size_t>(rank)]);
  };
  const int nearest = levels_->rank_of_value[static_cast<std::size_t>(std::clamp(ideal + 0.5F, 0.0F, 64.0F))];
  const int rank = CheapestValue(odds, nearest, price_, [&](int tried) {
    const float error = value_of(tried) - ideal;
    return curvature * error * error;
  });
  if (reach_ != nullptr) MoveWeight(fit, weight, value_of(rank));
  return rank;
}

}  // namespace galley::astc
