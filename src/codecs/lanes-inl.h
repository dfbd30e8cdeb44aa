// The vector types of every kernel. Highway includes each -inl.h file once for each target.
//
// All targets must give the same bytes. So no lane's result depends on another lane, and floats meet only
// + - * /, square root, comparisons, Min and Max, which IEEE 754 defines to the bit. No kernel makes a NaN.
#if defined(GALLEY_CODECS_LANES_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef GALLEY_CODECS_LANES_INL_H
#undef GALLEY_CODECS_LANES_INL_H
#else
#define GALLEY_CODECS_LANES_INL_H
#endif

#include <hwy/highway.h>

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>

#include "codecs/block_strip.h"

HWY_BEFORE_NAMESPACE();
namespace galley::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

using FloatTag = hn::CappedTag<float, kMaxLanes>;
using IntTag = hn::RebindToSigned<FloatTag>;
using WordTag = hn::RebindToUnsigned<FloatTag>;
using Floats = hn::Vec<FloatTag>;
using Ints = hn::Vec<IntTag>;
using Words = hn::Vec<WordTag>;
using Mask = hn::Mask<FloatTag>;

inline constexpr FloatTag kFloats;
inline constexpr IntTag kInts;
inline constexpr WordTag kWords;
inline constexpr std::size_t kLanes = hn::MaxLanes(kFloats);

HWY_INLINE Floats Splat(float value) {
  return hn::Set(kFloats, value);
}
HWY_INLINE Words SplatWord(std::uint32_t value) {
  return hn::Set(kWords, value);
}

/// Adding this leaves no bits for a fraction. Highway's own rounding breaks ties differently on some targets.
inline constexpr float kRounder = 12582912.0F;

/// To the nearest whole number, for values within four million of zero.
HWY_INLINE Floats Rounded(Floats value) {
  return (value + Splat(kRounder)) - Splat(kRounder);
}

/// Rounds a value from 0 to four million.
HWY_INLINE Words ToWords(Floats value) {
  return hn::BitCast(kWords, value + Splat(kRounder)) & SplatWord(0x3fffff);
}

HWY_INLINE Floats ToFloats(Words value) {
  return hn::ConvertTo(kFloats, hn::BitCast(kInts, value));
}

HWY_INLINE Floats Clamped(Floats value, float low, float high) {
  return hn::Min(hn::Max(value, Splat(low)), Splat(high));
}

HWY_INLINE Mask Equal(Words a, Words b) {
  return hn::RebindMask(kFloats, a == b);
}

HWY_INLINE Words Select(Mask mask, Words yes, Words no) {
  return hn::IfThenElse(hn::RebindMask(kWords, mask), yes, no);
}

HWY_INLINE Floats Select(Mask mask, Floats yes, Floats no) {
  return hn::IfThenElse(mask, yes, no);
}

HWY_INLINE Floats Channel(Words pixels, int channel) {
  return ToFloats(hn::ShiftRightSame(pixels, 8 * channel) & SplatWord(255));
}

/// One block in each lane.
struct Blocks {
  Words pixels[16];
};

HWY_INLINE Blocks LoadBlocks(const BlockStrip& strip, std::size_t first) {
  Blocks blocks;
  for (std::size_t row = 0; row < 4; ++row) {
    Words* to = &blocks.pixels[4 * row];
    hn::LoadInterleaved4(kWords, &strip.pixels.Row(row)[4 * first], to[0], to[1], to[2], to[3]);
  }
  return blocks;
}

/// Where the data of each lane's block is.
using LanePlaces = std::array<const void*, kLanes>;

/// Copies the four words at `offset` bytes past each lane's place. `LoadInterleaved4` then turns `quads` into
/// four vectors, which is several times faster than a gather instruction.
HWY_INLINE void CopyQuads(const LanePlaces& places, std::size_t offset, void* quads) {
  for (std::size_t lane = 0; lane < kLanes; ++lane)
    std::memcpy(static_cast<char*>(quads) + 16 * lane, static_cast<const char*>(places[lane]) + offset, 16);
}

HWY_INLINE void GatherFloats(const LanePlaces& places, std::size_t offset, Floats (&out)[4]) {
  HWY_ALIGN float quads[4 * kLanes];
  CopyQuads(places, offset, quads);
  hn::LoadInterleaved4(kFloats, quads, out[0], out[1], out[2], out[3]);
}

HWY_INLINE Words SwapBytes(Words words) {
  const Words pairs = hn::ShiftLeft<16>(words) | hn::ShiftRight<16>(words);
  return hn::ShiftLeft<8>(pairs & SplatWord(0x00ff00ff)) | (hn::ShiftRight<8>(pairs) & SplatWord(0x00ff00ff));
}

/// Writes each lane's 8-byte block, for the vector of the strip that starts at block `first`.
HWY_INLINE void StoreHalves(Words low, Words high, const BlockStrip& strip, std::size_t first,
                            BlockHalves out) {
  HWY_ALIGN std::uint32_t packed[2 * kLanes];
  hn::StoreInterleaved2(low, high, kWords, packed);
  for (std::size_t lane = 0; lane < HWY_MIN(kLanes, strip.count - first); ++lane)
    std::memcpy(out.first + (first + lane) * out.stride, &packed[2 * lane], 8);
}

}  // namespace galley::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
