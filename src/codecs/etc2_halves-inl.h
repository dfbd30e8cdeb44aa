// The individual and differential modes of ETC2. Each half of a block has a base colour, and a table of four
// steps of brightness from it.
//
// Bases and tables are searched by brightness alone, as if the decoder did not clamp, which takes two
// operations for each pixel and table. Only the result is given indices and measured exactly.
//
// The halves are places 0 to 7 and 8 to 15, which lie side by side. For stacked halves, the block's top right
// and bottom left quarters are exchanged first, and their indices are exchanged back.
#if defined(GALLEY_CODECS_ETC2_HALVES_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef GALLEY_CODECS_ETC2_HALVES_INL_H
#undef GALLEY_CODECS_ETC2_HALVES_INL_H
#else
#define GALLEY_CODECS_ETC2_HALVES_INL_H
#endif

#include <span>

#include "codecs/covariance-inl.h"
#include "codecs/etc2_block-inl.h"
#include "codecs/etc2_effort.h"

HWY_BEFORE_NAMESPACE();
namespace galley::HWY_NAMESPACE::etc2 {

/// Exchanges the two quarters in the lanes that `stacked` marks.
HWY_INLINE void Restack(Mask stacked, Pixels& pixels) {
  const auto restack = [&](Floats(&values)[16]) {
    for (const int place : {2, 3, 6, 7}) {
      const Floats moved = values[place];
      values[place] = Select(stacked, values[place + 6], moved);
      values[place + 6] = Select(stacked, moved, values[place + 6]);
    }
  };
  for (auto& channel : pixels.values) restack(channel);
  restack(pixels.lights);
}

HWY_INLINE Words RestackIndices(Mask stacked, Words bits) {
  return SwapBits<6>(bits, Select(stacked, SplatWord(0x00cc00cc), SplatWord(0)));
}

/// A colour for each half.
struct HalfColors {
  Floats of[2][3];
};

/// The sum of the two by two pixels whose first is at `place`.
HWY_INLINE Floats SumOfQuarter(const Floats (&values)[16], int place) {
  return (values[place] + values[place + 1]) + (values[place + 4] + values[place + 5]);
}

HWY_INLINE HalfColors MeansOfHalves(const Pixels& pixels) {
  HalfColors means;
  for (int half = 0; half < 2; ++half) {
    for (int c = 0; c < 3; ++c) {
      means.of[half][c] =
          (SumOfQuarter(pixels.values[c], 8 * half) + SumOfQuarter(pixels.values[c], 8 * half + 2)) *
          Splat(0.125F);
    }
  }
  return means;
}

/// Marks the lanes whose top and bottom differ more than their left and right. A difference of brightness
/// counts for little, because the steps within a half can follow most of it.
HWY_INLINE Mask PredictStacked(const Pixels& pixels) {
  Floats across[3];
  Floats down[3];
  for (int c = 0; c < 3; ++c) {
    const Floats falling = SumOfQuarter(pixels.values[c], 10) - SumOfQuarter(pixels.values[c], 0);
    const Floats rising = SumOfQuarter(pixels.values[c], 8) - SumOfQuarter(pixels.values[c], 2);
    across[c] = falling + rising;
    down[c] = falling - rising;
  }
  const auto size = [](const Floats(&difference)[3]) {
    const Floats light = difference[0] + difference[1] + difference[2];
    return Dot(difference, difference) - light * light * Splat(0.9F / 3);
  };
  return size(down) > size(across);
}

struct Half {
  Floats codes[3];
  Words table;
  Floats cost;  ///< The squared error if nothing is clamped, less the squares of the pixels' values.
};

struct Halves {
  Half of[2];
  Mask has_deltas;  ///< Codes have five bits, and the second half's are from 4 below to 3 above the first's.

  HWY_INLINE Floats Cost() const { return of[0].cost + of[1].cost; }
  HWY_INLINE Precision CodePrecision() const {
    const Precision fine = Precision::OfBits(5);
    const Precision coarse = Precision::OfBits(4);
    return {Select(has_deltas, fine.last_code, coarse.last_code), Select(has_deltas, fine.step, coarse.step)};
  }
};

HWY_INLINE void Take(Mask chosen, const Half& from, Half& to) {
  for (int c = 0; c < 3; ++c) to.codes[c] = Select(chosen, from.codes[c], to.codes[c]);
  to.table = Select(chosen, from.table, to.table);
  to.cost = Select(chosen, from.cost, to.cost);
}

/// Sets the table and cost that go with the codes of a half, which has these eight lights and this mean.
HWY_NOINLINE inline void ChooseTable(const Floats* lights, const Floats (&mean)[3],
                                     const Precision& precision, Half& half) {
  Floats base_light = Splat(0);
  Floats base_cost = Splat(0);
  for (int c = 0; c < 3; ++c) {
    const Floats base = precision.Value(half.codes[c]);
    base_light += base;
    base_cost = ExactMulAdd(base, ExactMulAdd(mean[c], Splat(-2), base), base_cost);
  }
  Floats sizes[8];
  for (int k = 0; k < 8; ++k) sizes[k] = hn::Abs(lights[k] - base_light);
  const auto sum_at_least = [&](float least) {
    const auto pair = [&](int k) {
      return hn::Max(sizes[k], Splat(least)) + hn::Max(sizes[k + 1], Splat(least));
    };
    return (pair(0) + pair(2)) + (pair(4) + pair(6));
  };
  // A step s changes a pixel's error by 3 s^2 - 2 s size. The large step gains over the small one in
  // proportion to how far the size exceeds `even`.
  const Floats total = sum_at_least(0);
  Choice best = {Splat(1e30F)};
  HWY_UNROLL(8)
  for (std::size_t table = 0; table < kEtcSteps.size(); ++table) {
    const auto small = static_cast<float>(kEtcSteps[table][0]);
    const auto large = static_cast<float>(kEtcSteps[table][1]);
    const float even = 1.5F * (small + large);
    const float fixed = 8 * (24 * small * small + 16 * (large - small) * even) + static_cast<float>(table);
    const Floats with_small = ExactMulAdd(total, Splat(-16 * small), Splat(fixed));
    best.key = hn::Min(best.key, ExactMulAdd(sum_at_least(even), Splat(-16 * (large - small)), with_small));
  }
  half.table = best.Number();
  half.cost = ExactMulAdd(base_cost, Splat(8), best.Cost());
}

/// Rounds the wanted bases and gives them tables. Bases that are a little too far apart for deltas are drawn
/// together, which loses less than four bits would.
HWY_INLINE Halves PlanHalves(const Floats (&lights)[16], const HalfColors& means, const HalfColors& wanted) {
  const Precision fine = Precision::OfBits(5);
  const Precision coarse = Precision::OfBits(4);
  Halves halves;
  Floats strained = Splat(0);
  for (int c = 0; c < 3; ++c) {
    const Floats first = fine.Code(wanted.of[0][c]);
    const Floats delta = fine.Code(wanted.of[1][c]) - first;
    const Floats excess = delta - Clamped(delta, -4, 3);
    halves.of[0].codes[c] = first + Rounded(excess * Splat(0.49F));
    halves.of[1].codes[c] = halves.of[0].codes[c] + (delta - excess);
    strained += hn::Abs(excess);
  }
  halves.has_deltas = strained <= Splat(2);
  for (int half = 0; half < 2; ++half) {
    Half& planned = halves.of[half];
    for (int c = 0; c < 3; ++c)
      planned.codes[c] = Select(halves.has_deltas, planned.codes[c], coarse.Code(wanted.of[half][c]));
    ChooseTable(&lights[8 * half], means.of[half], halves.CodePrecision(), planned);
  }
  return halves;
}

/// Tries each base lighter or darker than its half's mean by each of `shifts`, in codes. The steps make up
/// for some of the shift, and the base may round to a truer hue.
HWY_INLINE void TryShifts(const Floats (&lights)[16], const HalfColors& means, std::span<const float> shifts,
                          Halves& halves) {
  const Precision precision = halves.CodePrecision();
  // A delta lies within 3.5 of -0.5. Without deltas, any code is in reach.
  const Floats reach = Select(halves.has_deltas, Splat(3.5F), Splat(16));
  for (const float shift : shifts) {
    for (int half = 0; half < 2; ++half) {
      Half trial;
      for (int c = 0; c < 3; ++c) {
        const Floats middle = halves.of[1 - half].codes[c] + Splat(half == 0 ? 0.5F : -0.5F);
        const Floats code = precision.Code(means.of[half][c] + precision.step * Splat(shift));
        trial.codes[c] = hn::Min(hn::Max(code, middle - reach), middle + reach);
      }
      ChooseTable(&lights[8 * half], means.of[half], precision, trial);
      Take(trial.cost < halves.of[half].cost, trial, halves.of[half]);
    }
  }
}

HWY_INLINE Words PackHalves(const Halves& halves, Mask stacked) {
  Words high = Select(halves.has_deltas, SplatWord(kHasDeltas), SplatWord(0)) |
               Select(stacked, SplatWord(1), SplatWord(0)) | hn::ShiftLeft<5>(halves.of[0].table) |
               hn::ShiftLeft<2>(halves.of[1].table);
  for (int c = 0; c < 3; ++c) {
    const Words first = ToWords(halves.of[0].codes[c]);
    const Words second = ToWords(halves.of[1].codes[c]);
    const Words byte = Select(halves.has_deltas, hn::ShiftLeft<3>(first) | ((second - first) & SplatWord(7)),
                              hn::ShiftLeft<4>(first) | second);
    high |= hn::ShiftLeftSame(byte, 24 - 8 * c);
  }
  return high;
}

/// Gives the pixels their indices. Unless `wanted` is null, it gets the bases that suit those indices best.
HWY_NOINLINE inline Candidate FinishHalves(const Pixels& pixels, Mask stacked, const HalfColors& means,
                                           const Halves& halves, HalfColors* wanted) {
  Candidate candidate = {PackHalves(halves, stacked), SplatWord(0), pixels.squares};
  for (int half = 0; half < 2; ++half) {
    Floats base[3];
    for (int c = 0; c < 3; ++c) base[c] = halves.CodePrecision().Value(halves.of[half].codes[c]);
    Palette palette;
    for (int size = 0; size < 2; ++size) {
      const Floats step = LookUp(halves.of[half].table, [size](std::size_t table) {
        return kEtcSteps[table][static_cast<std::size_t>(size)];
      });
      palette.Set(size, base, step);
      palette.Set(size + 2, base, hn::Neg(step));
    }
    const Indices indices = ChooseIndices<8>(pixels, 8 * half, palette);
    candidate.low |= indices.bits;
    candidate.error += indices.cost;
    if (wanted == nullptr) continue;

    for (int c = 0; c < 3; ++c) wanted->of[half][c] = base[c] + means.of[half][c];
    for (int index = 0; index < 4; ++index) {
      const Floats share =
          CountOf(PlacesOf(indices.bits, index) & SplatWord(0xffU << 8 * half)) * Splat(-0.125F);
      for (int c = 0; c < 3; ++c)
        wanted->of[half][c] = ExactMulAdd(share, palette.colors[index][c], wanted->of[half][c]);
    }
  }
  candidate.low = RestackIndices(stacked, candidate.low);
  return candidate;
}

/// Replaces `best` where halves have less error. Leaves the quarters of `pixels` exchanged in some lanes.
HWY_INLINE void TryHalves(Pixels& pixels, const Etc2Effort& effort, Candidate& best) {
  Mask stacked = PredictStacked(pixels);
  Restack(stacked, pixels);
  for (int flips = effort.tries_both_flips ? 2 : 1;; --flips) {
    const HalfColors means = MeansOfHalves(pixels);
    HalfColors wanted = means;
    for (int round = 1; round <= effort.half_rounds; ++round) {
      Halves halves = PlanHalves(pixels.lights, means, wanted);
      if (round == 1) TryShifts(pixels.lights, means, effort.shifts, halves);
      KeepBetter(FinishHalves(pixels, stacked, means, halves, round < effort.half_rounds ? &wanted : nullptr),
                 best);
    }
    if (flips == 1) return;
    Restack(hn::FirstN(kFloats, kLanes), pixels);
    stacked = hn::Not(stacked);
  }
}

}  // namespace galley::HWY_NAMESPACE::etc2
HWY_AFTER_NAMESPACE();

#endif
