// Encodes a vector of blocks in one mode.
#if defined(GALLEY_CODECS_BC7_MODES_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef GALLEY_CODECS_BC7_MODES_INL_H
#undef GALLEY_CODECS_BC7_MODES_INL_H
#else
#define GALLEY_CODECS_BC7_MODES_INL_H
#endif

#include <utility>

#include "codecs/bc7_pack-inl.h"

HWY_BEFORE_NAMESPACE();
namespace galley::HWY_NAMESPACE {

struct Encoded {
  BitLanes bits;
  Floats error;
};

HWY_INLINE Mask IsOpaque(const Blocks& blocks) {
  Words common = blocks.pixels[0];
  for (const Words& pixel : blocks.pixels) common &= pixel;
  return Equal(hn::ShiftRight<24>(common), SplatWord(255));
}

HWY_INLINE Mask IsClear(const Blocks& blocks) {
  Words any = blocks.pixels[0];
  for (const Words& pixel : blocks.pixels) any |= pixel;
  return Equal(hn::ShiftRight<24>(any), SplatWord(0));
}

HWY_INLINE Mask IsSolid(const Blocks& blocks) {
  Words differences = SplatWord(0);
  for (const Words& pixel : blocks.pixels) differences |= pixel ^ blocks.pixels[0];
  return Equal(differences, SplatWord(0));
}

/// Mode 5 holds any one colour exactly: a third of the way between the two nearest 7-bit values.
HWY_INLINE Encoded EncodeSolid(Words color) {
  BitLanes bits(5);
  bits.Put(SplatWord(0), 2);
  for (int c = 0; c < 3; ++c) {
    const Words value = hn::ShiftRightSame(color, 8 * c) & SplatWord(255);
    bits.Put(hn::ShiftRight<1>(value), 7);
    bits.Put(hn::ShiftRight<1>(value + SplatWord(1)) - hn::ShiftRight<7>(value), 7);
  }
  bits.Put(hn::ShiftRight<24>(color), 8);
  bits.Put(hn::ShiftRight<24>(color), 8);
  bits.Put(SplatWord(0x2aaaaaab), 31);  // Index 1 for every pixel.
  return {bits, Splat(0)};
}

/// The modes with one index for each pixel: 0 to 3 for opaque blocks, 6 and 7 for any.
template <int Channels, int Subsets>
HWY_NOINLINE Encoded EncodeSubsets(int mode_number, const Blocks& blocks, Words partition_number,
                                   const FitEffort& effort) {
  const Bc7Mode& mode = kBc7Modes[static_cast<std::size_t>(mode_number)];
  const LineFormat format = {mode.color_bits, mode.parity, mode.index_bits};
  Planes planes;
  Unpack(blocks, planes);
  Partition<Subsets> partition;
  LookUpPartition(partition_number, partition);
  // Alpha shares its parity bit with colour, which must not make an opaque block 254 or a clear one 1.
  const Floats alpha_weight = Select(hn::Or(IsOpaque(blocks), IsClear(blocks)), Splat(1e9F), Splat(1));
  LineFit<Channels, Subsets> fit;
  FitLines(planes.values, partition, format, effort, alpha_weight, fit);
  OrientLines(partition, format.index_bits, fit);

  Encoded encoded = {BitLanes(mode_number), Splat(0)};
  encoded.bits.Put(partition_number, mode.partition_bits);
  PutEndpoints(fit, format, encoded.bits);
  PutIndices(partition, fit.indices, format.index_bits, encoded.bits);
  for (const Floats& error : fit.errors) encoded.error += error;
  return encoded;
}

/// Mode 6 where alpha is 255, which fixes both parity bits and leaves three channels to fit.
HWY_NOINLINE inline Encoded EncodeOpaqueLine(const Blocks& blocks, const FitEffort& effort) {
  constexpr LineFormat kFormat = {7, ParityBits::kOnes, 4};
  Planes planes;
  Unpack(blocks, planes);
  Partition<1> whole;
  LookUpPartition(SplatWord(0), whole);
  LineFit<3, 1> fit;
  FitLines(planes.values, whole, kFormat, effort, Splat(1), fit);
  OrientLines(whole, kFormat.index_bits, fit);

  Encoded encoded = {BitLanes(6), fit.errors[0]};
  PutEndpoints(fit, kFormat, encoded.bits);
  encoded.bits.Put(SplatWord(0xffff), 16);  // Both alphas and both parity bits.
  PutIndices(whole, fit.indices, kFormat.index_bits, encoded.bits);
  return encoded;
}

/// Modes 4 and 5, in which one channel has indices of its own: alpha, or colour channel `rotation - 1`.
HWY_NOINLINE inline Encoded EncodeTwoPlanes(int mode_number, bool fine_color, const Blocks& blocks,
                                            Words rotation, const FitEffort& effort) {
  const Bc7Mode& mode = kBc7Modes[static_cast<std::size_t>(mode_number)];
  LineFormat color_format = {mode.color_bits, ParityBits::kNone, mode.index_bits};
  LineFormat scalar_format = {mode.alpha_bits, ParityBits::kNone, mode.second_index_bits};
  if (fine_color) std::swap(color_format.index_bits, scalar_format.index_bits);
  Planes planes;
  Unpack(blocks, planes);
  for (std::uint32_t c = 0; c < 3; ++c) {
    const Mask swap = Equal(rotation, SplatWord(c + 1));
    for (int i = 0; i < 16; ++i) {
      const Floats value = planes.values[c][i];
      planes.values[c][i] = Select(swap, planes.values[3][i], value);
      planes.values[3][i] = Select(swap, value, planes.values[3][i]);
    }
  }
  Partition<1> whole;
  LookUpPartition(SplatWord(0), whole);
  LineFit<3, 1> color;
  LineFit<1, 1> scalar;
  FitLines(planes.values, whole, color_format, effort, Splat(1), color);
  FitLines(planes.values + 3, whole, scalar_format, effort, Splat(1), scalar);
  OrientLines(whole, color_format.index_bits, color);
  OrientLines(whole, scalar_format.index_bits, scalar);

  Encoded encoded = {BitLanes(mode_number), color.errors[0] + scalar.errors[0]};
  encoded.bits.Put(rotation, mode.rotation_bits);
  encoded.bits.Put(SplatWord(fine_color ? 1 : 0), mode.selector_bits);
  PutEndpoints(color, color_format, encoded.bits);
  PutEndpoints(scalar, scalar_format, encoded.bits);
  PutIndices(whole, fine_color ? scalar.indices : color.indices, mode.index_bits, encoded.bits);
  PutIndices(whole, fine_color ? color.indices : scalar.indices, mode.second_index_bits, encoded.bits);
  return encoded;
}

/// `variant` is each lane's rotation or partition.
inline Encoded EncodeShape(Bc7Shape shape, const Blocks& blocks, Words variant, const FitEffort& effort) {
  switch (shape) {
    case Bc7Shape::kMode0:
      return EncodeSubsets<3, 3>(0, blocks, variant, effort);
    case Bc7Shape::kMode1:
      return EncodeSubsets<3, 2>(1, blocks, variant, effort);
    case Bc7Shape::kMode2:
      return EncodeSubsets<3, 3>(2, blocks, variant, effort);
    case Bc7Shape::kMode3:
      return EncodeSubsets<3, 2>(3, blocks, variant, effort);
    case Bc7Shape::kMode4FineScalar:
      return EncodeTwoPlanes(4, false, blocks, variant, effort);
    case Bc7Shape::kMode4FineColor:
      return EncodeTwoPlanes(4, true, blocks, variant, effort);
    case Bc7Shape::kMode5:
      return EncodeTwoPlanes(5, false, blocks, variant, effort);
    case Bc7Shape::kMode7:
      return EncodeSubsets<4, 2>(7, blocks, variant, effort);
    case Bc7Shape::kMode6Opaque:
      return EncodeOpaqueLine(blocks, effort);
    case Bc7Shape::kMode6:
      break;
  }
  return EncodeSubsets<4, 1>(6, blocks, variant, effort);
}

}  // namespace galley::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
