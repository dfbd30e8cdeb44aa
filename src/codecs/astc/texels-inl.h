// The texels of one block in each lane, and their division into subsets and planes.
#if defined(GALLEY_CODECS_ASTC_TEXELS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef GALLEY_CODECS_ASTC_TEXELS_INL_H
#undef GALLEY_CODECS_ASTC_TEXELS_INL_H
#else
#define GALLEY_CODECS_ASTC_TEXELS_INL_H
#endif

#include "codecs/astc/options.h"
#include "codecs/astc/source.h"
#include "codecs/covariance-inl.h"

HWY_BEFORE_NAMESPACE();
namespace galley::HWY_NAMESPACE::astc {

using namespace galley::astc;

HWY_INLINE Mask AllLanes() {
  return hn::FirstN(kFloats, kLanes);
}

HWY_INLINE Mask NoLanes() {
  return hn::FirstN(kFloats, 0);
}

HWY_INLINE void SwapIf(Mask lanes, Floats& first, Floats& second) {
  const Floats was_first = first;
  first = Select(lanes, second, first);
  second = Select(lanes, was_first, second);
}

HWY_INLINE bool Any(Mask mask) {
  return !hn::AllFalse(kFloats, mask);
}

/// Rounds down a value whose fraction is at most 0.99.
HWY_INLINE Floats RoundedDown(Floats value) {
  return Rounded(value - Splat(0.495F));
}

/// One whole number for each lane, where scalar code reads or writes it.
struct LaneWords {
  HWY_INLINE Words Load() const { return hn::LoadU(kWords, at); }
  HWY_INLINE void Store(Words words) { hn::StoreU(words, kWords, at); }

  std::uint32_t at[kLanes];
};

struct Texels {
  /// `values[c][i]` is channel `c` of texel `i`, less `origin[c]`. Sums of such small numbers lose no
  /// precision.
  Floats values[4][kMostTexels];
  Floats origin[4];
  Mask opaque;
  int count;
  bool all_opaque;
  Content content;
};

/// Calls `work` with the number of channels that it must look at. An opaque block's alpha would only add
/// zeros to each sum, so a lane's result does not depend on whether the other lanes are opaque.
HWY_INLINE void WithChannels(const Texels& texels, const auto& work) {
  texels.all_opaque ? work(std::integral_constant<int, 3>()) : work(std::integral_constant<int, 4>());
}

/// Loads the words of the given blocks. `words` needs room for three more than a block has.
HWY_INLINE void GatherWords(const BlockStrip& strip, int side, const LaneWords& blocks, Words* words) {
  HWY_ALIGN std::uint32_t quads[2 * kMostSide][4 * kLanes];
  LanePlaces places;
  for (std::size_t lane = 0; lane < kLanes; ++lane)
    places[lane] = strip.pixels.Pixels().data() + blocks.at[lane] * static_cast<std::size_t>(side);
  const std::size_t pitch = strip.pixels.Size().width;
  // A row of more than four texels is copied as its first four and its last four.
  const int pieces = side > 4 ? 2 : 1;
  for (int y = 0; y < side; ++y) {
    for (int piece = 0; piece < pieces; ++piece) {
      const std::size_t offset =
          static_cast<std::size_t>(y) * pitch + static_cast<std::size_t>(piece * (side - 4));
      CopyQuads(places, offset * sizeof(Pixel), quads[2 * y + piece]);
    }
  }
  for (int y = 0; y < side; ++y) {
    for (int piece = 0; piece < pieces; ++piece) {
      Words* const to = words + y * side + piece * (side - 4);
      hn::LoadInterleaved4(kWords, quads[2 * y + piece], to[0], to[1], to[2], to[3]);
    }
  }
}

HWY_NOINLINE inline void LoadTexels(const Source& source, const LaneWords& blocks, Texels& texels) {
  const int count = texels.count = source.side * source.side;
  texels.content = source.content;
  Words words[kMostTexels];
  const auto unpack = [&](int c, int shift, std::uint32_t mask, auto scale) {
    const auto read = [&](int i) {
      return scale(ToFloats(hn::ShiftRightSame(words[i], shift) & SplatWord(mask)));
    };
    const Floats origin = texels.origin[c] = read(0);
    for (int i = 0; i < count; ++i) texels.values[c][i] = read(i) - origin;
  };
  const auto as_it_is = [](Floats value) { return value; };
  GatherWords(source.strips[0], source.side, blocks, words);
  if (source.content == Content::kHdr) {
    for (int c = 0; c < 4; ++c) {
      if (c == 2) GatherWords(source.strips[1], source.side, blocks, words);
      unpack(c, 16 * (c % 2), 0xffff, [](Floats value) { return value * Splat(1.0F / 16); });
    }
  } else if (source.content == Content::kRedGreen) {
    for (int c = 0; c < 4; ++c) unpack(c, c == 0 ? 0 : 8, c % 3 == 0 ? 255 : 0, as_it_is);
  } else {
    for (int c = 0; c < 4; ++c) unpack(c, 8 * c, 255, as_it_is);
  }
  Floats least = Splat(0);
  for (int i = 0; i < count; ++i) least = hn::Min(least, texels.values[3][i]);
  texels.opaque = least + texels.origin[3] == Splat(OpaqueAlphaOf(source.content));
  texels.all_opaque = hn::AllTrue(kFloats, texels.opaque);
}

/// A layout, with each lane's own partition or its own channel for the second plane.
struct Division {
  int subsets;
  int planes;
  Mask members[kMostSubsets][kMostTexels];  ///< With one subset, these are unset.
  Mask in_second_plane[4];

  const Mask* MembersOf(int subset) const { return subsets > 1 ? members[subset] : nullptr; }

  /// Returns `value` in the lanes where channel `c` is in the plane, and zero in the others.
  HWY_INLINE Floats IfInPlane(int plane, int c, Floats value) const {
    return plane == 0 ? hn::IfThenZeroElse(in_second_plane[c], value)
                      : hn::IfThenElseZero(in_second_plane[c], value);
  }
};

/// A variant is the channel of the second plane, or else a step of `walk`.
HWY_NOINLINE inline void Divide(Layout layout, const PatternWalk& walk, const LaneWords& variants, int texels,
                                Division& division) {
  division.subsets = SubsetsOf(layout);
  division.planes = PlanesOf(layout);
  for (std::uint32_t c = 0; c < 4; ++c)
    division.in_second_plane[c] = Equal(variants.Load(), SplatWord(division.planes == 2 ? c : ~0U));
  for (int subset = 0; subset < division.subsets && division.subsets > 1; ++subset) {
    LaneWords halves[2];
    for (std::size_t lane = 0; lane < kLanes; ++lane) {
      const std::uint64_t members =
          walk.steps[variants.at[lane]].pattern.members[static_cast<std::size_t>(subset)];
      halves[0].at[lane] = static_cast<std::uint32_t>(members);
      halves[1].at[lane] = static_cast<std::uint32_t>(members >> 32U);
    }
    for (int i = 0; i < texels; ++i) {
      division.members[subset][i] =
          hn::RebindMask(kFloats, hn::TestBit(halves[i / 32].Load(), SplatWord(1U << (i % 32))));
    }
  }
}

/// `members` is null for all texels.
HWY_NOINLINE inline Moments<4> MomentsOf(const Texels& texels, const Mask* members) {
  Moments<4> moments;
  if (!texels.all_opaque)
    return members != nullptr ? SumMoments<4>(texels.values, members, texels.count)
                              : SumMoments<4>(texels.values, nullptr, texels.count);
  const Moments<3> color = members != nullptr ? SumMoments<3>(texels.values, members, texels.count)
                                              : SumMoments<3>(texels.values, nullptr, texels.count);
  moments.count = color.count;
  for (int a = 0; a < 4; ++a) {
    moments.sum[a] = a < 3 ? color.sum[a] : Splat(0);
    for (int b = a; b < 4; ++b) moments.products[a][b] = b < 3 ? color.products[a][b] : Splat(0);
  }
  return moments;
}

/// The two endpoint colours of a subset, less the texels' origin.
struct Ends {
  Floats low[4];
  Floats high[4];
};

}  // namespace galley::HWY_NAMESPACE::astc
HWY_AFTER_NAMESPACE();

#endif
