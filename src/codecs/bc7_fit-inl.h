// Fits a line through each subset's colours. Every mode is one or two such fits.
#if defined(GALLEY_CODECS_BC7_FIT_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef GALLEY_CODECS_BC7_FIT_INL_H
#undef GALLEY_CODECS_BC7_FIT_INL_H
#else
#define GALLEY_CODECS_BC7_FIT_INL_H
#endif

#include "codecs/bc7_effort.h"
#include "codecs/bc7_indices-inl.h"

HWY_BEFORE_NAMESPACE();
namespace galley::HWY_NAMESPACE {

template <int Channels, int Subsets>
struct LineFit {
  Endpoints<Channels> endpoints[Subsets];
  Floats indices[16];
  Floats errors[Subsets];  ///< Exact sums of squares.
};

/// Sets the input's counts and means, and each pixel's place along its subset's axis, from 0 to 1.
template <int Channels, int Subsets>
HWY_NOINLINE void PlaceAlongAxes(FitInput<Channels, Subsets>& input, Floats* HWY_RESTRICT places) {
  Moments<Channels> moments[Subsets];
  moments[0] = SumMoments<Channels>(input.values, nullptr);
  for (int s = 1; s < Subsets; ++s) {
    moments[s] = SumMoments<Channels>(input.values, input.partition.members[s]);
    Remove(moments[0], moments[s]);
  }
  Floats directions[Channels][Subsets];
  Floats low[Subsets];
  Floats high[Subsets];
  for (int s = 0; s < Subsets; ++s) {
    const Covariance<Channels> covariance = Center(moments[s]);
    const Axis<Channels> axis = PrincipalAxis(covariance, 2);
    input.count[s] = moments[s].count;
    for (int c = 0; c < Channels; ++c) {
      input.mean[c][s] = covariance.mean[c];
      directions[c][s] = axis.direction[c];
    }
    low[s] = Splat(1e6F);
    high[s] = Splat(-1e6F);
  }
  for (int i = 0; i < 16; ++i) {
    Floats place = input.values[0][i] * Pick(input.partition, i, directions[0]);
    for (int c = 1; c < Channels; ++c) place += input.values[c][i] * Pick(input.partition, i, directions[c]);
    places[i] = place;
    for (int s = 0; s < Subsets; ++s) {
      const Mask member = IsMember(input.partition, s, i);
      low[s] = Select(member, hn::Min(low[s], place), low[s]);
      high[s] = Select(member, hn::Max(high[s], place), high[s]);
    }
  }
  Floats scales[Subsets];
  for (int s = 0; s < Subsets; ++s) scales[s] = Splat(1) / hn::Max(high[s] - low[s], Splat(1e-2F));
  for (int i = 0; i < 16; ++i) {
    places[i] = (places[i] - Pick(input.partition, i, low)) * Pick(input.partition, i, scales);
  }
}

/// Subsets are independent, so each keeps its own best.
template <int Channels, int Subsets>
HWY_INLINE void KeepBetter(const Partition<Subsets>& partition, const LineFit<Channels, Subsets>& trial,
                           LineFit<Channels, Subsets>& best) {
  Floats gains[Subsets];
  for (int s = 0; s < Subsets; ++s) {
    gains[s] = best.errors[s] - trial.errors[s];
    Replace(gains[s] > Splat(0), trial.endpoints[s], best.endpoints[s]);
    best.errors[s] = hn::Min(best.errors[s], trial.errors[s]);
  }
  for (int i = 0; i < 16; ++i) {
    best.indices[i] = Select(Pick(partition, i, gains) > Splat(0), trial.indices[i], best.indices[i]);
  }
}

/// From each start, alternates between the best line for the indices and the best indices for the line.
template <int Channels, int Subsets>
HWY_NOINLINE void FitLines(const Floats (*values)[16], const Partition<Subsets>& partition,
                           const LineFormat& format, const FitEffort& effort, Floats alpha_weight,
                           LineFit<Channels, Subsets>& best) {
  FitInput<Channels, Subsets> input{values, partition};
  Floats places[16];
  PlaceAlongAxes(input, places);
  const auto last = static_cast<float>((1 << format.index_bits) - 1);
  LineFit<Channels, Subsets> trial;
  for (int start = 0; start < effort.starts; ++start) {
    const auto [low, high] = kFitStarts[static_cast<std::size_t>(start)];
    for (int i = 0; i < 16; ++i) {
      trial.indices[i] = Rounded(Clamped(places[i] * Splat(last - low - high) + Splat(low), 0, last));
    }
    for (int round = 0; round < effort.rounds; ++round) {
      LineFit<Channels, Subsets>& fit = start == 0 && round == 0 ? best : trial;
      IdealLine<Channels> lines[Subsets];
      SolveLines(input, format.index_bits, start == 0 && round == 1 ? best.indices : trial.indices, lines);
      for (int s = 0; s < Subsets; ++s)
        Quantize(lines[s], format, alpha_weight, effort.thorough, fit.endpoints[s]);
      if (effort.thorough) {
        ChooseIndices<true>(input, format, fit.endpoints, fit.indices, fit.errors);
      } else {
        ChooseIndices<false>(input, format, fit.endpoints, fit.indices, fit.errors);
      }
      if (&fit != &best) KeepBetter(partition, trial, best);
    }
  }
}

}  // namespace galley::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
