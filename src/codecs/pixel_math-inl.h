// Between stored pixels and the linear values that filters add up.
#if defined(GALLEY_CODECS_PIXEL_MATH_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef GALLEY_CODECS_PIXEL_MATH_INL_H
#undef GALLEY_CODECS_PIXEL_MATH_INL_H
#else
#define GALLEY_CODECS_PIXEL_MATH_INL_H
#endif

#include "codecs/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace galley::HWY_NAMESPACE {

/// From a stored value to light from 0 to 1. A least-squares polynomial, within 0.01 of a stored step.
HWY_INLINE Floats SrgbToLinear(Floats stored) {
  const Floats x = stored * Splat(1.0F / 255);
  Floats curve = Splat(-0.075196333F);
  for (const float term :
       {0.28592667F, -0.49893325F, 0.74976279F, 0.50357590F, 0.033933004F, 0.00089039659F}) {
    curve = curve * x + Splat(term);
  }
  return Select(stored < Splat(10.5F), stored * Splat(1 / (255 * 12.92F)), curve);
}

/// The inverse, as a polynomial in the fourth root, within 0.03 of a stored step.
HWY_INLINE Floats LinearToSrgb(Floats unclamped) {
  const Floats light = Clamped(unclamped, 0, 1);
  const Floats x = hn::Sqrt(hn::Sqrt(light));
  Floats curve = Splat(19.782077F);
  for (const float term : {-82.847806F, 283.59101F, 51.120509F, -16.631945F}) curve = curve * x + Splat(term);
  return Select(light < Splat(0.0031308F), light * Splat(255 * 12.92F), curve);
}

/// Takes and gives stored values. A vector of next to no length has no direction, and becomes flat.
HWY_INLINE void MakeUnit(Floats (&stored)[4]) {
  const Floats middle = Splat(127.5F);
  Floats square = Splat(0);
  for (int c = 0; c < 3; ++c) square += (stored[c] - middle) * (stored[c] - middle);
  const Mask flat = square < Splat(1);
  const Floats scale = middle / hn::Sqrt(hn::Max(square, Splat(1)));
  for (int c = 0; c < 3; ++c) {
    stored[c] = Select(flat, Splat(c == 2 ? 255 : 128), (stored[c] - middle) * scale + middle);
  }
}

HWY_INLINE Words ToPixels(const Floats (&stored)[4]) {
  Words pixels = SplatWord(0);
  for (int c = 0; c < 4; ++c) pixels |= hn::ShiftLeftSame(ToWords(Clamped(stored[c], 0, 255)), 8 * c);
  return pixels;
}

/// Loads up to a vector, without reading past `count`.
HWY_INLINE Words LoadPixels(const Pixel* from, std::size_t count) {
  if (count >= kLanes) return hn::LoadU(kWords, from);
  Pixel rest[kLanes] = {};
  for (std::size_t i = 0; i < count; ++i) rest[i] = from[i];
  return hn::LoadU(kWords, rest);
}

HWY_INLINE void StorePixels(Words pixels, Pixel* to, std::size_t count) {
  if (count >= kLanes) return hn::StoreU(pixels, kWords, to);
  Pixel rest[kLanes];
  hn::StoreU(pixels, kWords, rest);
  for (std::size_t i = 0; i < count; ++i) to[i] = rest[i];
}

}  // namespace galley::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
