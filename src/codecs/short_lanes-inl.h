// Vectors of 16-bit integers, for kernels that need no more. They hold twice as many blocks as `Words` do.
#if defined(GALLEY_CODECS_SHORT_LANES_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef GALLEY_CODECS_SHORT_LANES_INL_H
#undef GALLEY_CODECS_SHORT_LANES_INL_H
#else
#define GALLEY_CODECS_SHORT_LANES_INL_H
#endif

#include "codecs/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace galley::HWY_NAMESPACE {

using ShortTag = hn::CappedTag<std::int16_t, 2 * kLanes>;
using Shorts = hn::Vec<ShortTag>;
using ShortMask = hn::Mask<ShortTag>;

inline constexpr ShortTag kShorts;

/// How many vectors of `Words` fill one of `Shorts`. The scalar target has one lane of any type.
inline constexpr std::size_t kShortParts = hn::MaxLanes(kShorts) / kLanes;

HWY_INLINE Shorts SplatShort(int value) {
  return hn::Set(kShorts, static_cast<std::int16_t>(value));
}

HWY_INLINE Shorts Clamped(Shorts value, int low, int high) {
  return hn::Min(hn::Max(value, SplatShort(low)), SplatShort(high));
}

HWY_INLINE Shorts Select(ShortMask mask, Shorts yes, Shorts no) {
  return hn::IfThenElse(mask, yes, no);
}

/// Packs values below 2^15. The lanes of the parts alternate, which needs no shuffle.
HWY_INLINE Shorts JoinParts(const Words (&parts)[kShortParts]) {
#if HWY_TARGET == HWY_SCALAR
  return SplatShort(static_cast<int>(hn::GetLane(parts[0])));
#else
  return hn::BitCast(kShorts, parts[0] | hn::ShiftLeft<16>(parts[1]));
#endif
}

/// Undoes JoinParts for one part, whose values must not be negative.
HWY_INLINE Words PartOf(Shorts joined, [[maybe_unused]] std::size_t part) {
#if HWY_TARGET == HWY_SCALAR
  return SplatWord(static_cast<std::uint32_t>(hn::GetLane(joined)));
#else
  const Words pairs = hn::BitCast(kWords, joined);
  return part == 0 ? pairs & SplatWord(0xffff) : hn::ShiftRight<16>(pairs);
#endif
}

}  // namespace galley::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
