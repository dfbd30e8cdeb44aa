// What the modes of ETC2 share: a block's pixels, the codes of colours, the choice of indices, and bit
// fields.
#if defined(GALLEY_CODECS_ETC2_BLOCK_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef GALLEY_CODECS_ETC2_BLOCK_INL_H
#undef GALLEY_CODECS_ETC2_BLOCK_INL_H
#else
#define GALLEY_CODECS_ETC2_BLOCK_INL_H
#endif

#include "codecs/etc2_format.h"
#include "codecs/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace galley::HWY_NAMESPACE::etc2 {

/// For products and sums that a float holds exactly, such as whole numbers below 2^24. Nothing is rounded, so
/// targets that fuse the two operations agree with those that do not.
HWY_INLINE Floats ExactMulAdd(Floats a, Floats b, Floats sum) {
  return hn::MulAdd(a, b, sum);
}

HWY_INLINE Floats SplatWhole(int value) {
  return Splat(static_cast<float>(value));
}

/// One block in each lane, in the order of its indices: column by column.
struct Pixels {
  Floats values[3][16];
  Floats lights[16];  ///< The sum of each pixel's channels.
  Floats squares;     ///< The sum of the squares of all the values.
};

HWY_INLINE void Unpack(const Blocks& blocks, Pixels& pixels) {
  Floats squares[3] = {Splat(0), Splat(0), Splat(0)};
  for (int place = 0; place < 16; ++place) {
    Floats color[3];
    for (int c = 0; c < 3; ++c) {
      pixels.values[c][place] = color[c] = Channel(blocks.pixels[EtcPlace(place)], c);
      squares[c] = ExactMulAdd(color[c], color[c], squares[c]);
    }
    pixels.lights[place] = color[0] + color[1] + color[2];
  }
  pixels.squares = squares[0] + squares[1] + squares[2];
}

/// A block's 64 bits, and its squared error.
struct Candidate {
  Words high;
  Words low;
  Floats error;
};

HWY_INLINE Candidate NoCandidate() {
  return {SplatWord(0), SplatWord(0), Splat(1e30F)};
}

HWY_INLINE void KeepBetter(const Candidate& trial, Candidate& best) {
  const Mask better = trial.error < best.error;
  best = {Select(better, trial.high, best.high), Select(better, trial.low, best.low),
          hn::Min(trial.error, best.error)};
}

/// How a channel is stored in some number of bits.
struct Precision {
  Floats last_code;
  Floats step;  ///< Repeating the top bits below a code is a multiplication by this, rounded down.

  static HWY_INLINE Precision OfBits(int bits) {
    const auto levels = static_cast<float>(1 << bits);
    return {Splat(levels - 1), Splat(256 / levels + 256 / (levels * levels))};
  }
  HWY_INLINE Floats Code(Floats value) const {
    return Rounded(Clamped(value, 0, 255) * (last_code * Splat(1.0F / 255)));
  }
  HWY_INLINE Floats Value(Floats code) const { return Rounded(code * step - Splat(255.0F / 512)); }
};

/// Returns `entry(number)` for each lane's number from 0 to 7.
template <typename Entry>
HWY_INLINE Floats LookUp(Words numbers, Entry entry) {
  Floats found = SplatWhole(entry(0));
  for (std::uint32_t number = 1; number < 8; ++number)
    found = Select(Equal(numbers, SplatWord(number)), SplatWhole(entry(number)), found);
  return found;
}

/// The best of up to eight options. Each is a key: eight times its cost, plus its number. So one Min keeps
/// both.
struct Choice {
  Floats key;

  HWY_INLINE Words Number() const { return hn::BitCast(kWords, hn::ConvertTo(kInts, key)) & SplatWord(7); }
  HWY_INLINE Floats Cost() const { return (key - ToFloats(Number())) * Splat(0.125F); }
};

/// The four colours that indices choose from, as the decoder clamps them.
struct Palette {
  Floats colors[4][3];

  HWY_INLINE void Set(int index, const Floats (&base)[3], Floats step) {
    for (int c = 0; c < 3; ++c) colors[index][c] = Clamped(base[c] + step, 0, 255);
  }
};

/// Exchanges the bits that `mask` marks with those `Distance` places above them.
template <int Distance>
HWY_INLINE Words SwapBits(Words bits, Words mask) {
  const Words changes = (hn::ShiftRight<Distance>(bits) ^ bits) & mask;
  return bits ^ changes ^ hn::ShiftLeft<Distance>(changes);
}

struct Indices {
  Words bits;   ///< As in a block: each index's low bit at its place, and its high bit 16 above.
  Floats cost;  ///< The squared error, less the squares of the pixels' values.
};

/// Gives each of `Count` pixels, from place `first` on, the nearest colour of the palette.
template <int Count>
HWY_INLINE Indices ChooseIndices(const Pixels& pixels, int first, const Palette& palette) {
  // Four times a pixel's cost, plus the index, is linear in the pixel.
  Floats offsets[4];
  Floats slopes[4][3];
  for (int index = 0; index < 4; ++index) {
    Floats length = Splat(0);
    for (int c = 0; c < 3; ++c) {
      length = ExactMulAdd(palette.colors[index][c], palette.colors[index][c], length);
      slopes[index][c] = palette.colors[index][c] * Splat(-8);
    }
    offsets[index] = ExactMulAdd(length, Splat(4), SplatWhole(index));
  }
  Words pairs = SplatWord(0);
  Ints cost = hn::Zero(kInts);
  for (int place = first + Count - 1; place >= first; --place) {
    Floats keys[4];
    for (int index = 0; index < 4; ++index) {
      keys[index] = offsets[index];
      for (int c = 0; c < 3; ++c)
        keys[index] = ExactMulAdd(pixels.values[c][place], slopes[index][c], keys[index]);
    }
    const Ints key = hn::ConvertTo(kInts, hn::Min(hn::Min(keys[0], keys[1]), hn::Min(keys[2], keys[3])));
    cost += hn::ShiftRight<2>(key);
    pairs = hn::ShiftLeft<2>(pairs) | (hn::BitCast(kWords, key) & SplatWord(3));
  }
  // These gather the even bits in the low half, and the odd ones in the high half.
  pairs = SwapBits<2>(SwapBits<1>(pairs, SplatWord(0x22222222)), SplatWord(0x0c0c0c0c));
  pairs = SwapBits<8>(SwapBits<4>(pairs, SplatWord(0x00f000f0)), SplatWord(0x0000ff00));
  return {hn::ShiftLeftSame(pairs, first), hn::ConvertTo(kFloats, cost)};
}

/// Marks the places whose index is `index`.
HWY_INLINE Words PlacesOf(Words index_bits, int index) {
  const Words matches =
      index_bits ^ SplatWord((index % 2 == 0 ? 0xffffU : 0) | (index < 2 ? 0xffff0000U : 0));
  return matches & hn::ShiftRight<16>(matches);
}

HWY_INLINE Floats CountOf(Words places) {
  return ToFloats(hn::PopulationCount(places));
}

/// Moves `count` bits of `value`, from bit `low` up, to bit `to`.
HWY_INLINE Words Field(Words value, int low, int count, int to) {
  return hn::ShiftLeftSame(hn::ShiftRightSame(value, low) & SplatWord((1U << count) - 1), to);
}

/// In the high word, this bit says that each channel's byte is a 5-bit code and a 3-bit delta.
inline constexpr std::uint32_t kHasDeltas = 2;

/// The T, H and planar modes are marked by a red, green or blue delta that overflows. This sets the spare
/// bits of the bytes up to that channel's, so that it is the first to overflow.
HWY_INLINE Words MarkMode(Words high, int channel) {
  // A negative delta is safe on a code of 16 or more, and any other on a code below 16.
  for (int c = 0; c < channel; ++c) high |= Field(high, 26 - 8 * c, 1, 31 - 8 * c);
  const int low = 24 - 8 * channel;
  const Mask is_small = ToFloats(Field(high, low + 3, 2, 0) + Field(high, low, 2, 0)) < Splat(4);
  return high | Select(is_small, SplatWord(0x04U << low), SplatWord(0xe0U << low)) | SplatWord(kHasDeltas);
}

}  // namespace galley::HWY_NAMESPACE::etc2
HWY_AFTER_NAMESPACE();

#endif
