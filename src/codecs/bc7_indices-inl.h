// Chooses each pixel's place on its subset's line, and the best line for those places.
#if defined(GALLEY_CODECS_BC7_INDICES_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef GALLEY_CODECS_BC7_INDICES_INL_H
#undef GALLEY_CODECS_BC7_INDICES_INL_H
#else
#define GALLEY_CODECS_BC7_INDICES_INL_H
#endif

#include "codecs/bc7_endpoints-inl.h"
#include "codecs/bc7_subsets-inl.h"
#include "codecs/covariance-inl.h"

HWY_BEFORE_NAMESPACE();
namespace galley::HWY_NAMESPACE {

/// The pixels of one vector of blocks, split into subsets.
template <int Channels, int Subsets>
struct FitInput {
  const Floats (*values)[16];
  const Partition<Subsets>& partition;
  Floats count[Subsets];
  Floats mean[Channels][Subsets];
};

/// An index's share of the second endpoint. The specification's tables are even steps, rounded to 64ths.
HWY_INLINE Floats WeightOf(Floats index, float last_index) {
  constexpr float kTo64ths = kRounder / 64;
  return (index * Splat(1 / last_index) + Splat(kTo64ths)) - Splat(kTo64ths);
}

/// The decoder's exact result, squared against pixel `i`.
template <int Channels>
HWY_INLINE Floats PixelError(const Floats (*values)[16], int i, const Floats (&start)[Channels],
                             const Floats (&span)[Channels], Floats weight) {
  Floats miss[Channels];
  for (int c = 0; c < Channels; ++c) miss[c] = Rounded(start[c] + span[c] * weight) - values[c][i];
  return Dot(miss, miss);
}

/// Projects each pixel on its line. `Thorough` decodes the index on either side and takes the better, which
/// differs where steps are so small that the decoder's rounding counts.
template <bool Thorough, int Channels, int Subsets>
HWY_NOINLINE void ChooseIndices(const FitInput<Channels, Subsets>& input, const LineFormat& format,
                                const Endpoints<Channels> (&endpoints)[Subsets], Floats* HWY_RESTRICT indices,
                                Floats (&errors)[Subsets]) {
  const EndpointGrid grid(format);
  const auto last = static_cast<float>((1 << format.index_bits) - 1);
  Floats starts[Channels][Subsets];
  Floats spans[Channels][Subsets];
  Floats scales[Subsets];
  for (int s = 0; s < Subsets; ++s) {
    Floats length = Splat(1e-3F);
    for (int c = 0; c < Channels; ++c) {
      const Floats start = grid.Value(endpoints[s].codes[0][c], endpoints[s].parity[0]);
      spans[c][s] = grid.Value(endpoints[s].codes[1][c], endpoints[s].parity[1]) - start;
      starts[c][s] = start + Splat(1.0F / 128);  // The decoder rounds halves up.
      length += spans[c][s] * spans[c][s];
    }
    scales[s] = Splat(last) / length;
  }
  Floats sums[Subsets];
  Clear(sums);
  for (int i = 0; i < 16; ++i) {
    Floats start[Channels];
    Floats span[Channels];
    Floats offset[Channels];
    for (int c = 0; c < Channels; ++c) {
      start[c] = Pick(input.partition, i, starts[c]);
      span[c] = Pick(input.partition, i, spans[c]);
      offset[c] = input.values[c][i] - start[c];
    }
    const Floats place = Dot(offset, span) * Pick(input.partition, i, scales);
    Floats index = Rounded(Thorough ? Clamped(place - Splat(0.5F), 0, last - 1) : Clamped(place, 0, last));
    Floats error = PixelError(input.values, i, start, span, WeightOf(index, last));
    if constexpr (Thorough) {
      const Floats next = index + Splat(1);
      const Floats next_error = PixelError(input.values, i, start, span, WeightOf(next, last));
      index = Select(next_error < error, next, index);
      error = hn::Min(next_error, error);
    }
    indices[i] = index;
    Accumulate(input.partition, i, error, sums);
  }
  Separate(sums);
  for (int s = 0; s < Subsets; ++s) errors[s] = sums[s];
}

template <int Channels, int Subsets>
HWY_NOINLINE void SolveLines(const FitInput<Channels, Subsets>& input, int index_bits, const Floats* indices,
                             IdealLine<Channels> (&lines)[Subsets]) {
  const auto last = static_cast<float>((1 << index_bits) - 1);
  Floats weights[Subsets];
  Floats squares[Subsets];
  Floats products[Channels][Subsets];
  Clear(weights);
  Clear(squares);
  for (auto& sums : products) Clear(sums);
  for (int i = 0; i < 16; ++i) {
    const Floats weight = WeightOf(indices[i], last);
    Accumulate(input.partition, i, weight, weights);
    Accumulate(input.partition, i, weight * weight, squares);
    for (int c = 0; c < Channels; ++c)
      Accumulate(input.partition, i, weight * input.values[c][i], products[c]);
  }
  Separate(weights);
  Separate(squares);
  for (auto& sums : products) Separate(sums);
  for (int s = 0; s < Subsets; ++s) {
    const Floats center = weights[s] / input.count[s];
    const Floats spread = squares[s] - weights[s] * center;
    const Floats to_slope =
        hn::IfThenElseZero(spread > Splat(1e-3F), Splat(1) / hn::Max(spread, Splat(1e-3F)));
    for (int c = 0; c < Channels; ++c) {
      const Floats slope = (products[c][s] - weights[s] * input.mean[c][s]) * to_slope;
      const Floats start = input.mean[c][s] - slope * center;
      lines[s].ends[0][c] = start;
      lines[s].ends[1][c] = start + slope;
    }
    // The constant keeps an end that no pixel uses near the line, where the next round can use it.
    lines[s].coupling = weights[s] - squares[s];
    lines[s].stiffness[0] = input.count[s] - weights[s] - lines[s].coupling + Splat(0.05F);
    lines[s].stiffness[1] = squares[s] + Splat(0.05F);
  }
}

}  // namespace galley::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
