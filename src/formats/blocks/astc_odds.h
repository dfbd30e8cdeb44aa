// The probabilities that the model of ASTC tiles gives its symbols, and the coders that it hands them to.
//
// The model is written once, as templates over a coder, so that the encoder, the decoder and the search of
// `rdo` cannot disagree. A coder has a `kRole` and a function `Take(AstcSlots)`, which is called once for
// each symbol. A decoder also has `Slot()`, which returns the slot that the next symbol owns. Every function
// called `Code` takes the value that the block has, which a decoder's call ignores, and returns the value
// that was coded. All arithmetic is in integers.
#pragma once

#include <algorithm>
#include <array>
#include <cassert>
#include <cstdint>
#include <utility>

#include "formats/astc/ranges.h"

namespace galley {

enum class AstcCoderRole : std::uint8_t {
  kDecoder,
  kEncoder,

  /// The model learns nothing from a trial. The coder's `ChooseEndpoint` and `ChooseWeight` say what the
  /// block's values are, once they have seen the odds.
  kTrial,
};

template <typename Coder>
inline constexpr bool kDecodes = Coder::kRole == AstcCoderRole::kDecoder;
template <typename Coder>
inline constexpr bool kIsTrial = Coder::kRole == AstcCoderRole::kTrial;

/// The entropy coder divides probability into this many slots.
inline constexpr unsigned kAstcSlotBits = 20;
inline constexpr std::uint32_t kAstcSlotCount = 1U << kAstcSlotBits;

/// The slots that one value has. There is at least one.
struct AstcSlots {
  std::uint32_t start = 0;
  std::uint32_t count = 0;
};

/// Codes a number of `count` bits, all of whose values are equally likely.
template <typename Coder>
unsigned CodeBits(Coder& coder, unsigned count, unsigned value) {
  assert(count <= 16);
  const unsigned shift = kAstcSlotBits - count;
  if constexpr (kDecodes<Coder>) value = coder.Slot() >> shift;
  coder.Take({value << shift, 1U << shift});
  return value;
}

/// Means and scales are in these parts of a value.
inline constexpr int kAstcOne = 256;
inline constexpr int kLeastAstcScale = 24;
inline constexpr int kMostAstcScale = 256 * kAstcOne;

/// Student's t distribution, as a table and its inverse. Distances from the mean are in steps.
struct AstcBellCurve {
  static constexpr int kStepBits = 7;  ///< A scale has two to this power steps.
  static constexpr int kReach = 2048;
  static constexpr unsigned kShareShift = kAstcSlotBits - 16;
  static constexpr unsigned kInverseShift = kAstcSlotBits - 12;

  /// The curve leaves this many slots over, so that each value of a symbol can have one more of its own.
  static constexpr int kMostValues = 1040;

  /// Any thread.
  static const AstcBellCurve& Get();

  std::uint32_t SlotsBelow(std::int64_t distance) const {
    return std::uint32_t{shares[static_cast<std::size_t>(
               std::clamp<std::int64_t>(distance + kReach, 0, 2 * kReach - 1))]}
           << kShareShift;
  }

  /// The slots below each distance from `-kReach` on, shifted right by `kShareShift`.
  std::array<std::uint16_t, 2 * kReach> shares{};

  /// The distance that each slot lies at, by the slot shifted right by `kInverseShift`.
  std::array<std::int16_t, (kAstcSlotCount >> kInverseShift)> distances{};
};

/// The odds of an endpoint's number from 0 to `last`. What falls outside goes to the first and last values.
class AstcEndpointOdds {
 public:
  AstcEndpointOdds(const AstcBellCurve& curve, int mean, int scale, int last)
      : curve_(curve),
        middle_(mean + kAstcOne / 2),
        scale_(scale),
        last_(last),
        steps_in_part_((1U << (AstcBellCurve::kStepBits + 16U)) / static_cast<unsigned>(scale)) {
    assert(scale >= kLeastAstcScale && scale <= kMostAstcScale && last < AstcBellCurve::kMostValues);
  }

  int Last() const { return last_; }
  int Likeliest() const { return ValueAt(middle_); }

  /// Returns the value that has `slot`, or one near it.
  int Guess(std::uint32_t slot) const {
    return ValueAt(middle_ + (curve_.distances[slot >> AstcBellCurve::kInverseShift] * scale_ >>
                              AstcBellCurve::kStepBits));
  }

  AstcSlots SlotsOf(int value) const {
    assert(value >= 0 && value <= last_);
    const std::int64_t distance = (value * kAstcOne - middle_) * steps_in_part_;
    const auto own = static_cast<std::uint32_t>(value);
    const std::uint32_t start = value > 0 ? curve_.SlotsBelow(distance >> 16) + own : 0;
    const std::uint32_t end = value < last_
                                  ? curve_.SlotsBelow((distance + kAstcOne * steps_in_part_) >> 16) + own + 1
                                  : kAstcSlotCount;
    return {start, end - start};
  }

 private:
  int ValueAt(int place) const { return std::min(std::max(place >> 8, 0), last_); }

  const AstcBellCurve& curve_;
  int middle_;  ///< The mean, on an axis where the value v reaches from v to v + 1.
  int scale_;
  int last_;
  std::int64_t steps_in_part_;
};

/// Most of a tile's symbols are weights, so their odds come wholly from tables. A weight's mean is in these
/// parts of a rank.
inline constexpr int kAstcRankParts = 8;

/// Rank 0 lies at this place of the axis that weights are coded on, and each mean is below `kAstcAxisLength`.
/// So a mean can lie well outside its range, and needs no clamping.
inline constexpr int kAstcAxisOrigin = 32 * kAstcRankParts;
inline constexpr int kAstcAxisLength = 3 * kAstcAxisOrigin;

/// The bell curve at one scale, by the distance from the mean in `kAstcRankParts`.
struct AstcWeightCurve {
  static constexpr unsigned kInverseShift = kAstcSlotBits - 10;

  /// No rank lies as far as this from a mean.
  static constexpr int kReach = 2 * kAstcAxisOrigin;
  static constexpr int kZero = kReach + kAstcAxisLength;

  /// Returns the curve whose scale is nearest to `scale`. Any thread.
  static const AstcWeightCurve& Near(int scale);

  /// The slots below each distance from `-kZero` on. Within `kReach` they rise at every distance, and beyond
  /// it they are none or all.
  std::array<std::uint32_t, 2 * kZero + 1> slots_below{};

  /// `kReach` plus the distance that each slot lies at, by the slot shifted right by `kInverseShift`.
  std::array<std::uint16_t, (kAstcSlotCount >> kInverseShift)> distances{};
};

/// Where the ranks of one range lie on the axis.
struct AstcRankAxis {
  /// Any thread.
  static const AstcRankAxis& Of(AstcRange range);

  /// `AstcWeightCurve::kZero` plus the place where each rank starts. The first rank starts, and the last one
  /// ends, beyond the reach of any mean.
  std::array<std::uint16_t, 33> starts{};

  /// The rank at each place from `-AstcWeightCurve::kReach` on.
  std::array<std::uint8_t, kAstcAxisLength + 2 * AstcWeightCurve::kReach> ranks{};
};

/// The odds of a weight's rank.
class AstcWeightOdds {
 public:
  AstcWeightOdds(const AstcWeightCurve& curve, const AstcRankAxis& axis, std::size_t mean)
      : curve_(curve), axis_(axis), mean_(mean) {
    assert(mean < kAstcAxisLength);
  }

  int Likeliest() const { return axis_.ranks[mean_ + AstcWeightCurve::kReach]; }

  /// Returns the rank that has `slot`, or one near it.
  int Guess(std::uint32_t slot) const {
    return (axis_.ranks.data() + curve_.distances[slot >> AstcWeightCurve::kInverseShift])[mean_];
  }

  AstcSlots SlotsOf(int rank) const {
    const std::uint32_t start = curve_.slots_below[axis_.starts[static_cast<std::size_t>(rank)] - mean_];
    return {start, curve_.slots_below[axis_.starts[static_cast<std::size_t>(rank) + 1] - mean_] - start};
  }

 private:
  const AstcWeightCurve& curve_;
  const AstcRankAxis& axis_;
  std::size_t mean_;
};

/// Codes a value with `AstcEndpointOdds` or `AstcWeightOdds`.
template <typename Coder, typename Odds>
inline int CodeValue(Coder& coder, const Odds& odds, int value) {
  if constexpr (kDecodes<Coder>) value = odds.Guess(coder.Slot());
  AstcSlots slots = odds.SlotsOf(value);
  if constexpr (kDecodes<Coder>) {
    while (coder.Slot() - slots.start >= slots.count) [[unlikely]] {
        value += coder.Slot() < slots.start ? -1 : 1;
        slots = odds.SlotsOf(value);
      }
  }
  coder.Take(slots);
  return value;
}

/// A running mean. It follows its first samples quickly, so that a small tile is not left with a first guess.
class AstcRunningMean {
 public:
  /// Returns `first_guess` until there is a sample.
  int Or(int first_guess) const { return samples_ == 0 ? first_guess : mean_ >> kFractionBits; }

  void Add(int sample) {
    constexpr std::array<std::uint8_t, kMostSamples + 1> kShifts = {
        0, 1, 2, 2, 2, 3, 3, 3, 3, 3, 3, 4, 4, 4, 4, 4, 4, 4, 4, 4, 4, 4, 4, 4, 4, 4, 4, 4, 4, 4, 4, 5};
    mean_ += ((sample << kFractionBits) - mean_) >> kShifts[samples_];
    samples_ = std::min(samples_ + 1, kMostSamples);
  }

 private:
  static constexpr int kFractionBits = 6;
  static constexpr std::uint32_t kMostSamples = 31;

  int mean_ = 0;
  std::uint32_t samples_ = 0;
};

/// The odds of a key of `KeyBits` bits, from how often each key has come. Keys are kept roughly in order of
/// their counts, so a search is short. A key that is not in the list is coded as an escape and then its bits.
template <unsigned KeyBits, std::size_t Capacity>
class AstcKeyOdds {
 public:
  template <typename Coder>
  unsigned Code(Coder& coder, unsigned key) {
    assert(kDecodes<Coder> || key >> KeyBits == 0);
    const std::uint32_t slots_in_count = kAstcSlotCount / total_;
    std::size_t at = 0;
    std::uint32_t below = 0;
    if constexpr (kDecodes<Coder>) {
      const std::uint32_t place = std::min(coder.Slot() / slots_in_count, total_ - 1);
      while (below + entries_[at].count <= place) below += entries_[at++].count;
    } else {
      while (at < size_ && entries_[at].key != key) below += entries_[at++].count;
    }
    coder.Take({below * slots_in_count, entries_[at].count * slots_in_count});
    key = at < size_ ? entries_[at].key : CodeBits(coder, KeyBits, key);
    if constexpr (!kIsTrial<Coder>) Learn(at, key);
    return key;
  }

 private:
  static constexpr std::uint16_t kStep = 8;
  static constexpr std::uint32_t kMostTotal = 1U << 13U;

  struct Entry {
    std::uint16_t key = 0;
    std::uint16_t count = 0;
  };

  void Learn(std::size_t at, unsigned key) {
    if (at == size_) [[unlikely]] {
      // The new key goes last, where it replaces the rarest key if the list is full.
      Entry escape = entries_[size_];
      escape.count += kStep / 2;
      total_ += kStep / 2;
      if (size_ == Capacity) total_ -= entries_[--size_].count;
      at = size_++;
      entries_[at] = {static_cast<std::uint16_t>(key), 0};
      entries_[size_] = escape;
    }
    entries_[at].count += kStep;
    total_ += kStep;
    if (at > 0 && entries_[at].count > entries_[at - 1].count) std::swap(entries_[at], entries_[at - 1]);
    if (total_ < kMostTotal) return;
    total_ = 0;
    for (std::size_t i = 0; i <= size_; ++i) {
      entries_[i].count = static_cast<std::uint16_t>((entries_[i].count + 1) / 2);
      total_ += entries_[i].count;
    }
  }

  /// The entry after the last key is the escape.
  std::array<Entry, Capacity + 1> entries_ = {{{0, 1}}};
  std::size_t size_ = 0;
  std::uint32_t total_ = 1;
};

}  // namespace galley
