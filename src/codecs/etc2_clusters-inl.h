// The T and H modes of ETC2, for blocks whose pixels fall into two clusters of any shape.
//
// Each cluster has a colour with four bits to a channel, and the block has one distance of brightness. In the
// T mode, indices 0 to 3 are the first colour, and the second with the distance added, as it is, and with the
// distance subtracted. In the H mode they are each colour in turn, with the distance added and subtracted.
#if defined(GALLEY_CODECS_ETC2_CLUSTERS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef GALLEY_CODECS_ETC2_CLUSTERS_INL_H
#undef GALLEY_CODECS_ETC2_CLUSTERS_INL_H
#else
#define GALLEY_CODECS_ETC2_CLUSTERS_INL_H
#endif

#include "codecs/covariance-inl.h"
#include "codecs/etc2_block-inl.h"

HWY_BEFORE_NAMESPACE();
namespace galley::HWY_NAMESPACE::etc2 {

enum class ClusterMode : std::uint8_t { kT, kH };

HWY_INLINE Mask HasPlace(Words places, int place) {
  return hn::RebindMask(kFloats, hn::TestBit(places, SplatWord(1U << place)));
}

struct Clusters {
  Words second;  ///< Marks the places of the second cluster.
  Floats counts[2];
  Floats means[2][3];  ///< Zero for a cluster that is empty.
};

HWY_NOINLINE inline Clusters Gather(const Pixels& pixels, Words second) {
  Clusters clusters;
  clusters.second = second;
  clusters.counts[1] = CountOf(second);
  clusters.counts[0] = Splat(16) - clusters.counts[1];
  Floats sums[2][3] = {{Splat(0), Splat(0), Splat(0)}, {Splat(0), Splat(0), Splat(0)}};
  for (int place = 0; place < 16; ++place) {
    for (int c = 0; c < 3; ++c) {
      sums[0][c] += pixels.values[c][place];
      sums[1][c] += hn::IfThenElseZero(HasPlace(second, place), pixels.values[c][place]);
    }
  }
  for (int c = 0; c < 3; ++c) sums[0][c] -= sums[1][c];
  for (int k = 0; k < 2; ++k) {
    const Floats share = Splat(1) / hn::Max(clusters.counts[k], Splat(1));
    for (int c = 0; c < 3; ++c) clusters.means[k][c] = sums[k][c] * share;
  }
  return clusters;
}

/// Cuts the pixels across their widest spread, with differences of brightness scaled by `light_weight`.
/// Returns the places on one side.
HWY_INLINE Words Split(const Pixels& pixels, Covariance<3> covariance, float light_weight, float balance) {
  // Scaling brightness takes this share of a colour's light from each channel.
  const Floats share = Splat((1 - light_weight) / 3);
  Floats rows[3];
  for (int c = 0; c < 3; ++c)
    rows[c] = (covariance.at[c][0] + covariance.at[c][1] + covariance.at[c][2]) * share;
  const Floats total = (rows[0] + rows[1] + rows[2]) * share;
  for (int a = 0; a < 3; ++a) {
    for (int b = 0; b < 3; ++b) covariance.at[a][b] += total - (rows[a] + rows[b]);
  }
  Axis<3> axis = PrincipalAxis(covariance, 1);
  const Floats light = (axis.direction[0] + axis.direction[1] + axis.direction[2]) * share;
  // Whole weights make each pixel's position exact.
  for (Floats& weight : axis.direction) weight = Rounded((weight - light) * Splat(1024));

  Floats along[16];
  Floats low = Splat(1e30F);
  Floats high = Splat(-1e30F);
  for (int place = 0; place < 16; ++place) {
    along[place] = Splat(0);
    for (int c = 0; c < 3; ++c)
      along[place] = ExactMulAdd(pixels.values[c][place], axis.direction[c], along[place]);
    low = hn::Min(low, along[place]);
    high = hn::Max(high, along[place]);
  }
  const Floats cut = low + (high - low) * Splat(balance);
  Words second = SplatWord(0);
  for (int place = 0; place < 16; ++place)
    second |= Select(along[place] > cut, SplatWord(1U << place), SplatWord(0));
  return second;
}

/// The errors that a split is expected to leave.
struct Forecast {
  Floats t[2];  ///< With the first cluster as the lone colour, and with the second.
  Floats h;
};

HWY_INLINE Forecast Predict(const Pixels& pixels, const Clusters& clusters) {
  const Precision precision = Precision::OfBits(4);
  // This becomes the error with each pixel at its cluster's rounded colour, before any distance is used.
  Floats flat = pixels.squares;
  Floats lights[2] = {Splat(0), Splat(0)};
  for (int k = 0; k < 2; ++k) {
    for (const Floats& mean : clusters.means[k]) {
      const Floats color = precision.Value(precision.Code(mean));
      flat += clusters.counts[k] * color * (color - mean - mean);
      lights[k] += color;
    }
  }
  Floats sizes = Splat(0);
  Floats squares = Splat(0);
  Floats second_squares = Splat(0);
  for (int place = 0; place < 16; ++place) {
    const Mask is_second = HasPlace(clusters.second, place);
    const Floats offset = pixels.lights[place] - Select(is_second, lights[1], lights[0]);
    sizes += hn::Abs(offset);
    squares = ExactMulAdd(offset, offset, squares);
    second_squares = ExactMulAdd(hn::IfThenElseZero(is_second, offset), offset, second_squares);
  }
  // Three levels remove about this much of a cluster's error in brightness, which is a third of its squares.
  const Floats removed = Splat(0.85F / 3);
  return {{flat - second_squares * removed, flat - (squares - second_squares) * removed},
          flat - sizes * sizes * Splat(1.0F / 48)};
}

/// Returns the number of the distance that best suits the brightness of the pixels about these colours.
HWY_INLINE Words ChooseDistance(ClusterMode mode, const Pixels& pixels, Words second,
                                const Floats (&colors)[2][3]) {
  Floats lights[2];
  for (int k = 0; k < 2; ++k) lights[k] = colors[k][0] + colors[k][1] + colors[k][2];
  Floats sizes[16];
  Floats total = Splat(0);
  for (int place = 0; place < 16; ++place) {
    const Floats own = pixels.lights[place];
    sizes[place] =
        hn::Abs(own - Select(HasPlace(second, place), lights[1], mode == ClusterMode::kH ? lights[0] : own));
    total += sizes[place];
  }
  // A distance d changes a pixel's error by 2 d (1.5 d - size). In the T mode a pixel takes it only if that
  // gains.
  Choice best = {Splat(1e30F)};
  for (std::size_t number = 0; number < kEtcDistances.size(); ++number) {
    const auto distance = static_cast<float>(kEtcDistances[number]);
    if (mode == ClusterMode::kT) {
      const auto pair = [&](int place) {
        return hn::Max(sizes[place], Splat(1.5F * distance)) +
               hn::Max(sizes[place + 8], Splat(1.5F * distance));
      };
      total = ((pair(0) + pair(1)) + (pair(2) + pair(3))) + ((pair(4) + pair(5)) + (pair(6) + pair(7)));
    }
    best.key = hn::Min(best.key, ExactMulAdd(Splat(24 * distance) - total, Splat(16 * distance),
                                             Splat(static_cast<float>(number))));
  }
  return best.Number();
}

/// A colour's three codes as one number, with red at the top.
HWY_INLINE Words Joined(const Floats (&codes)[3]) {
  return ToWords(codes[0] * Splat(256) + codes[1] * Splat(16) + codes[2]);
}

HWY_INLINE Candidate PackT(Words first, Words second, Words distance, Words indices, Floats error) {
  const Words high = Field(first, 10, 2, 27) | Field(first, 0, 10, 16) | hn::ShiftLeft<4>(second) |
                     Field(distance, 1, 2, 2) | Field(distance, 0, 1, 0);
  return {MarkMode(high, 0), indices, error};
}

/// The lowest bit of the distance is not stored. It is 1 if the first colour is at least the second.
HWY_INLINE Candidate PackH(Words first, Words second, Words distance, Words indices, Floats error) {
  const Mask exchange = hn::Xor(ToFloats(first) >= ToFloats(second), HasPlace(distance, 0));
  const Words leading = Select(exchange, second, first);
  const Words high = Field(leading, 5, 7, 24) | Field(leading, 3, 2, 19) | Field(leading, 0, 3, 15) |
                     hn::ShiftLeft<3>(Select(exchange, first, second)) | Field(distance, 2, 1, 2) |
                     Field(distance, 1, 1, 0);
  return {MarkMode(high, 1), indices ^ Select(exchange, SplatWord(0xffff0000), SplatWord(0)), error};
}

/// Starts from the clusters that `second` marks. Each round after the first moves the pixels to the clusters
/// of their nearest colours, and each cluster's colour by the mean of its errors.
HWY_NOINLINE inline Candidate FitClusters(ClusterMode mode, const Pixels& pixels, Words second, int rounds) {
  const Precision precision = Precision::OfBits(4);
  const bool is_h = mode == ClusterMode::kH;
  Candidate best = NoCandidate();
  Clusters wanted = Gather(pixels, second);
  for (int round = 1;; ++round) {
    Floats codes[2][3];
    Floats colors[2][3];
    for (int k = 0; k < 2; ++k) {
      for (int c = 0; c < 3; ++c) {
        codes[k][c] = precision.Code(wanted.means[k][c]);
        colors[k][c] = precision.Value(codes[k][c]);
      }
    }
    const Words joined[2] = {Joined(codes[0]), Joined(codes[1])};
    Words number = ChooseDistance(mode, pixels, wanted.second, colors);
    // No order of two equal colours stands for an even distance.
    if (is_h) number |= Select(Equal(joined[0], joined[1]), SplatWord(1), SplatWord(0));
    const Floats distance = LookUp(number, [](std::size_t at) { return kEtcDistances[at]; });

    const int owners[4] = {0, is_h ? 0 : 1, 1, 1};
    const float signs[4] = {is_h ? 1.0F : 0, is_h ? -1.0F : 1, is_h ? 1.0F : 0, -1};
    Palette palette;
    for (int index = 0; index < 4; ++index)
      palette.Set(index, colors[owners[index]], distance * Splat(signs[index]));
    const Indices indices = ChooseIndices<16>(pixels, 0, palette);
    const Floats error = pixels.squares + indices.cost;
    KeepBetter(is_h ? PackH(joined[0], joined[1], number, indices.bits, error)
                    : PackT(joined[0], joined[1], number, indices.bits, error),
               best);
    if (round >= rounds) return best;

    wanted =
        Gather(pixels, hn::ShiftRight<16>(indices.bits) | (is_h ? SplatWord(0) : PlacesOf(indices.bits, 1)));
    for (int index = 0; index < 4; ++index) {
      const int k = owners[index];
      const Floats share = CountOf(PlacesOf(indices.bits, index)) / hn::Max(wanted.counts[k], Splat(1));
      for (int c = 0; c < 3; ++c) wanted.means[k][c] += share * (colors[k][c] - palette.colors[index][c]);
    }
  }
}

}  // namespace galley::HWY_NAMESPACE::etc2
HWY_AFTER_NAMESPACE();

#endif
