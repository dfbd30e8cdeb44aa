// Collects a strip's candidates, fits those that may win in vectors of like ones, and keeps each block's best
// fit.
#if defined(GALLEY_CODECS_ASTC_CANDIDATES_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef GALLEY_CODECS_ASTC_CANDIDATES_INL_H
#undef GALLEY_CODECS_ASTC_CANDIDATES_INL_H
#else
#define GALLEY_CODECS_ASTC_CANDIDATES_INL_H
#endif

#include <algorithm>
#include <cassert>
#include <numeric>
#include <vector>

#include "codecs/astc/search.h"
#include "codecs/astc/sketch-inl.h"

HWY_BEFORE_NAMESPACE();
namespace galley::HWY_NAMESPACE::astc {

/// Lanes beyond the last item repeat it, so that they hold nothing that a live lane could not.
template <typename Item>
const Item& InLane(std::span<Item> items, std::size_t lane) {
  return items[HWY_MIN(lane, items.size() - 1)];
}

/// Holds the candidates and the best fits of one strip. A thread reuses one such object for all its strips,
/// so that the memory is allocated once.
class Candidates {
 public:
  void Start(const Source& source, const SearchTables& tables) {
    source_ = &source;
    tables_ = &tables;
    ForgetCandidates();
    least_predicted_.assign(source.strips[0].count, kNever);
    best_.resize(source.strips[0].count);
    for (BestFit& best : best_) best.score = kNoScore;
  }

  /// Has an entry for each block of the strip.
  std::span<const float> LeastPredicted() const { return least_predicted_; }

  /// Keeps what a fit needs of a vector of sketches, which later nominations refer to.
  HWY_INLINE void AddSketch(const Sketch& sketch, int subsets, const LaneWords& variants) {
    if (sketch_count_ == sketches_.size()) sketches_.emplace_back();
    StoredSketches& stored = sketches_[sketch_count_++];
    stored.variants = variants;
    for (std::size_t budget = 0; budget < kBudgetCount; ++budget)
      stored.families[budget].Store(sketch.budgets[budget].families);
    for (int s = 0; s < subsets; ++s) {
      const auto& [low, high] = sketch.ends[s];
      hn::StoreInterleaved4(low[0], low[1], low[2], low[3], kFloats, stored.ends[s][0][0]);
      hn::StoreInterleaved4(high[0], high[1], high[2], high[3], kFloats, stored.ends[s][1][0]);
    }
  }

  /// `lane` is one of the last sketch that was added.
  HWY_INLINE void Nominate(std::size_t lane, std::uint32_t block, std::uint32_t option, float predicted) {
    nominated_.push_back({predicted, static_cast<std::uint32_t>((sketch_count_ - 1) * kLanes + lane),
                          static_cast<std::uint16_t>(block), static_cast<std::uint16_t>(option)});
    least_predicted_[block] = HWY_MIN(least_predicted_[block], predicted);
  }

  /// Each block's most promising candidate is fitted first. Its true error then shows which others may beat
  /// it.
  void FitAll() {
    const Effort& effort = tables_->effort;
    const int last_step = effort.fit.steps - 1;
    FitThose(nominated_, effort.fit, last_step, [&](const Candidate& candidate) {
      return candidate.error == least_predicted_[candidate.block];
    });
    FitThose(nominated_, effort.fit, last_step, [&](const Candidate& candidate) {
      return IsBetween(least_predicted_[candidate.block], candidate.error,
                       best_[candidate.block].Error() * effort.promise);
    });
    if (effort.polish.steps == 0) return;
    FitThose(fitted_, effort.polish, 1, [&](const Candidate& candidate) {
      return IsBetween(0, candidate.error, best_[candidate.block].Error() * effort.polish_slack);
    });
  }

  /// Returns those of the blocks whose error is far above the predicted one. They keep their best fits, and
  /// can be given new candidates.
  std::vector<std::uint32_t> RestartSurprising(std::span<const std::uint32_t> blocks) {
    ForgetCandidates();
    std::vector<std::uint32_t> surprising;
    const float margin =
        kSurpriseOfTexel * static_cast<float>(GetFootprint().texels) * ErrorScaleOf(source_->content);
    for (const std::uint32_t block : blocks) {
      if (best_[block].Error() <= kSurprise * least_predicted_[block] + margin) continue;
      surprising.push_back(block);
      least_predicted_[block] = kNever;
    }
    return surprising;
  }

  void WriteBest(std::uint32_t number, std::span<std::uint8_t, kAstcBlockSize> out) const {
    assert(best_[number].score != kNoScore);
    const BestFit& fit = best_[number];
    const Option& option = GetFootprint().options[fit.OptionNumber()];
    const std::uint16_t variant = fit.Variant();
    AstcBlock block = {.mode_bits = option.mode_bits,
                       .subsets = static_cast<std::uint8_t>(SubsetsOf(option.layout))};
    if (block.subsets > 1) block.partition = tables_->WalkOf(option.layout).steps[variant].pattern.seed;
    block.second_plane_channel = static_cast<std::uint8_t>(option.layout == Layout::kTwoPlanes ? variant : 0);
    std::memcpy(block.endpoint_modes.data(), fit.fields.data(), block.endpoint_modes.size());
    std::array<std::uint8_t, 8 * kMostSubsets> values{};
    for (std::size_t s = 0, count = 0; s < block.subsets; ++s) {
      std::memcpy(&values[count], &fit.fields[FittedFields::kEndpointsStart + 2 * s], 8);
      count += static_cast<std::size_t>(ValueCountOf(block.endpoint_modes[s]));
    }
    std::memcpy(block.endpoints.data(), values.data(), block.endpoints.size());
    std::memcpy(block.weights.data(), &fit.fields[FittedFields::kWeightsStart], block.weights.size());
    assert(EndpointRangeOf(block) == option.endpoint_range);
    PackAstcBlock(block, out);
  }

 private:
  struct StoredSketches {
    LaneWords variants;
    LaneWords families[kBudgetCount];
    float ends[kMostSubsets][2][kLanes][4];
  };

  struct Candidate {
    float error;           ///< This is the predicted error, until the candidate is fitted.
    std::uint32_t sketch;  ///< The sketch is lane `sketch % kLanes` of `sketches_[sketch / kLanes]`.
    std::uint16_t block;
    std::uint16_t option;
  };

  struct BestFit {
    float Error() const { return std::bit_cast<float>(static_cast<std::uint32_t>(score >> 32U)); }
    std::uint16_t OptionNumber() const { return static_cast<std::uint16_t>(score >> 16U); }
    std::uint16_t Variant() const { return static_cast<std::uint16_t>(score); }

    std::uint64_t score;  ///< From the top, it has the bits of the error, the option and the variant.
    std::array<std::uint32_t, FittedFields::kWordCount> fields;
  };
  static constexpr std::uint64_t kNoScore = UINT64_MAX;

  void ForgetCandidates() {
    sketch_count_ = 0;
    nominated_.clear();
    fitted_.clear();
  }

  const Footprint& GetFootprint() const { return tables_->footprint; }

  /// `value` may equal `high` and not `low`. It takes one comparison, since a branch could not be predicted.
  static bool IsBetween(float low, float value, float high) { return value <= (value > low ? high : -1); }

  /// Sorts the candidates that `is_wanted` by option, and fits each run that has one layout and grid.
  void FitThose(const std::vector<Candidate>& candidates, const FitEffort& effort, int first_judged,
                const auto& is_wanted) {
    const std::size_t unwanted = GetFootprint().options.size();
    std::vector<std::uint32_t> places(unwanted + 2);
    std::vector<std::uint16_t> keys(candidates.size());
    for (std::size_t i = 0; i < candidates.size(); ++i) {
      keys[i] = is_wanted(candidates[i]) ? candidates[i].option : static_cast<std::uint16_t>(unwanted);
      ++places[keys[i] + 1U];
    }
    std::partial_sum(places.begin(), places.end(), places.begin());
    const std::size_t wanted = places[unwanted];
    queue_.resize(candidates.size());
    for (std::size_t i = 0; i < candidates.size(); ++i) queue_[places[keys[i]]++] = candidates[i];
    queue_.resize(wanted);
    FitQueue(effort, first_judged);
  }

  HWY_NOINLINE void FitQueue(const FitEffort& effort, int first_judged) {
    for (std::span<Candidate> rest = queue_; !rest.empty();) {
      const Option& first = GetFootprint().options[rest[0].option];
      std::size_t count = 1;
      for (; count < HWY_MIN(kLanes, rest.size()); ++count) {
        const Option& next = GetFootprint().options[rest[count].option];
        if (next.layout != first.layout || next.grid != first.grid) break;
      }
      FitVector(rest.first(count), effort, first_judged);
      rest = rest.subspan(count);
    }
    fitted_.insert(fitted_.end(), queue_.begin(), queue_.end());
  }

  HWY_NOINLINE void FitVector(std::span<Candidate> own, const FitEffort& effort, int first_judged) {
    LaneWords blocks;
    LaneWords variants;
    LaneWords families;
    LaneRanges weight_ranges;
    LaneRanges endpoint_ranges;
    LanePlaces places;
    for (std::size_t lane = 0; lane < kLanes; ++lane) {
      const Candidate& candidate = InLane(own, lane);
      const Option& option = GetFootprint().options[candidate.option];
      const StoredSketches& stored = sketches_[candidate.sketch / kLanes];
      const std::size_t stored_lane = candidate.sketch % kLanes;
      blocks.at[lane] = candidate.block;
      variants.at[lane] = stored.variants.at[stored_lane];
      families.at[lane] = stored.families[option.budget].at[stored_lane];
      weight_ranges[lane] = option.mode.range;
      endpoint_ranges[lane] = option.endpoint_range;
      places[lane] = stored.ends[0][0][stored_lane];
    }
    const Option& shared = GetFootprint().options[own[0].option];
    Texels texels;
    Division division;
    LoadTexels(*source_, blocks, texels);
    Divide(shared.layout, tables_->WalkOf(shared.layout), variants, GetFootprint().texels, division);
    Ends ends[kMostSubsets];
    for (std::size_t s = 0; s < static_cast<std::size_t>(division.subsets); ++s) {
      constexpr std::size_t kRowSize = sizeof(StoredSketches::ends[0][0]);
      GatherFloats(places, 2 * s * kRowSize, ends[s].low);
      GatherFloats(places, (2 * s + 1) * kRowSize, ends[s].high);
    }
    const FitTask task = {GetFootprint(), GetFootprint().grids[shared.grid], texels,
                          division,       WeightRounder(weight_ranges),      EndpointRounder(endpoint_ranges),
                          families.Load()};
    FittedFields fields;
    std::fill_n(fields.words, FittedFields::kWordCount, SplatWord(0));
    Fitter(task, ends).Run(effort, first_judged, fields);
    Keep(own, variants, fields, FittedFields::kWeightsStart + shared.mode.Count() / 4 + 1);
  }

  /// Gives each candidate its error, and keeps the first `words` of its fields if it is its block's best so
  /// far.
  HWY_INLINE void Keep(std::span<Candidate> own, const LaneWords& variants, const FittedFields& fields,
                       int words) {
    HWY_ALIGN float errors[kLanes];
    hn::Store(fields.error, kFloats, errors);
    HWY_ALIGN std::uint32_t quads[FittedFields::kWordCount / 4][kLanes][4];
    const auto rows = static_cast<std::size_t>(HWY_MIN(words + 3, FittedFields::kWordCount) / 4);
    for (std::size_t row = 0; row < rows; ++row) {
      const Words* const from = &fields.words[4 * row];
      hn::StoreInterleaved4(from[0], from[1], from[2], from[3], kWords, quads[row][0]);
    }
    BestFit discarded;
    for (std::size_t lane = 0; lane < own.size(); ++lane) {
      Candidate& candidate = own[lane];
      candidate.error = errors[lane];
      if (!source_->bit_prices.empty())
        candidate.error +=
            source_->bit_prices[candidate.block] * GetFootprint().options[candidate.option].pak_bits;
      // A score orders equal errors too, since the order of candidates depends on the width of a vector.
      const std::uint64_t score = std::uint64_t{std::bit_cast<std::uint32_t>(candidate.error)} << 32U |
                                  std::uint32_t{candidate.option} << 16U | variants.at[lane];
      // Which lanes win is as good as random, so losers are written aside rather than skipped by a branch.
      BestFit& best = best_[candidate.block];
      BestFit& to = *std::array{&discarded, &best}[score < best.score ? 1 : 0];
      to.score = score;
      for (std::size_t row = 0; row < rows; ++row) std::memcpy(&to.fields[4 * row], quads[row][lane], 16);
    }
  }

  const Source* source_ = nullptr;
  const SearchTables* tables_ = nullptr;
  std::vector<StoredSketches> sketches_;  ///< Only the first `sketch_count_` belong to this strip.
  std::size_t sketch_count_ = 0;
  std::vector<Candidate> nominated_;
  std::vector<Candidate> fitted_;
  std::vector<Candidate> queue_;

  // These have an entry for each block of the strip.
  std::vector<float> least_predicted_;
  std::vector<BestFit> best_;
};

}  // namespace galley::HWY_NAMESPACE::astc
HWY_AFTER_NAMESPACE();

#endif
