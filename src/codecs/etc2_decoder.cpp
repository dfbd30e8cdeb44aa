#include "codecs/block_bits.h"
#include "codecs/etc2_format.h"

namespace galley {
namespace {

class BigEndianBlock {
 public:
  explicit BigEndianBlock(ByteSpan block) {
    for (const std::uint8_t byte : block.first(8)) bits_ = bits_ << 8U | byte;
  }

  int At(int low, int count) const { return static_cast<int>(bits_ >> low & ((1U << count) - 1)); }

 private:
  std::uint64_t bits_ = 0;
};

using Color = std::array<int, 3>;

int Widened(int code, int bits) {
  return code << (8 - bits) | code >> (2 * bits - 8);
}

Pixel PixelOf(const Color& color) {
  const auto stored = [&](std::size_t c) { return static_cast<std::uint32_t>(std::clamp(color[c], 0, 255)); };
  return MakePixel(stored(0), stored(1), stored(2));
}

BlockPixels DecodePlane(const BigEndianBlock& bits) {
  const auto color = [](int red, int green, int blue) {
    return Color{Widened(red, 6), Widened(green, 7), Widened(blue, 6)};
  };
  const Color origin = color(bits.At(57, 6), bits.At(56, 1) << 6 | bits.At(49, 6),
                             bits.At(48, 1) << 5 | bits.At(43, 2) << 3 | bits.At(39, 3));
  const Color right = color(bits.At(34, 5) << 1 | bits.At(32, 1), bits.At(25, 7), bits.At(19, 6));
  const Color below = color(bits.At(13, 6), bits.At(6, 7), bits.At(0, 6));
  BlockPixels pixels;
  for (int i = 0; i < 16; ++i) {
    Color value;
    for (std::size_t c = 0; c < 3; ++c)
      value[c] = (i % 4 * (right[c] - origin[c]) + i / 4 * (below[c] - origin[c]) + 4 * origin[c] + 2) >> 2;
    pixels[static_cast<std::size_t>(i)] = PixelOf(value);
  }
  return pixels;
}

/// Returns the two bits that choose a colour for pixel `i`.
std::size_t IndexOf(const BigEndianBlock& bits, int i) {
  return static_cast<std::size_t>(bits.At(16 + EtcPlace(i), 1) << 1 | bits.At(EtcPlace(i), 1));
}

/// In a block that is not opaque, this index means transparent black.
constexpr std::size_t kTransparentIndex = 2;

Pixel Shifted(Color color, int step) {
  for (int& channel : color) channel += step;
  return PixelOf(color);
}

Color FourBitColor(int red, int green, int blue) {
  return {Widened(red, 4), Widened(green, 4), Widened(blue, 4)};
}

std::array<Pixel, 4> ColorsOfModeT(const BigEndianBlock& bits) {
  const Color first = FourBitColor(bits.At(59, 2) << 2 | bits.At(56, 2), bits.At(52, 4), bits.At(48, 4));
  const Color second = FourBitColor(bits.At(44, 4), bits.At(40, 4), bits.At(36, 4));
  const int distance = kEtcDistances[static_cast<std::size_t>(bits.At(34, 2) << 1 | bits.At(32, 1))];
  return {PixelOf(first), Shifted(second, distance), PixelOf(second), Shifted(second, -distance)};
}

std::array<Pixel, 4> ColorsOfModeH(const BigEndianBlock& bits) {
  const Color first = FourBitColor(bits.At(59, 4), bits.At(56, 3) << 1 | bits.At(52, 1),
                                   bits.At(51, 1) << 3 | bits.At(47, 3));
  const Color second = FourBitColor(bits.At(43, 4), bits.At(39, 4), bits.At(35, 4));
  // The order of the two colours holds the lowest bit of the distance.
  const int distance = kEtcDistances[static_cast<std::size_t>(bits.At(34, 1) << 2 | bits.At(32, 1) << 1 |
                                                              (first >= second ? 1 : 0))];
  return {Shifted(first, distance), Shifted(first, -distance), Shifted(second, distance),
          Shifted(second, -distance)};
}

BlockPixels Painted(const BigEndianBlock& bits, std::array<Pixel, 4> colors, bool is_opaque) {
  if (!is_opaque) colors[kTransparentIndex] = 0;
  BlockPixels pixels;
  for (int i = 0; i < 16; ++i) pixels[static_cast<std::size_t>(i)] = colors[IndexOf(bits, i)];
  return pixels;
}

BlockPixels DecodeHalves(const BigEndianBlock& bits, const std::array<Color, 2>& bases, bool is_opaque) {
  BlockPixels pixels;
  for (int i = 0; i < 16; ++i) {
    const int half = bits.At(32, 1) == 1 ? i / 8 : i % 4 / 2;
    const std::size_t index = IndexOf(bits, i);
    const bool has_step = is_opaque || index % 2 == 1;
    const int step = has_step ? kEtcSteps[static_cast<std::size_t>(bits.At(37 - 3 * half, 3))][index % 2] : 0;
    pixels[static_cast<std::size_t>(i)] =
        !is_opaque && index == kTransparentIndex
            ? 0
            : Shifted(bases[static_cast<std::size_t>(half)], index < 2 ? step : -step);
  }
  return pixels;
}

int EacValue(int base, int step, int multiplier, EacDepth depth) {
  if (depth == EacDepth::k8Bits) return std::clamp(base + step * multiplier, 0, 255);
  const int change = step * std::max(8 * multiplier, 1);
  if (depth == EacDepth::k11Bits) return (std::clamp(8 * base + 4 + change, 0, 2047) * 255 + 1023) / 2047;
  const int value = std::clamp(8 * std::max((base ^ 0x80) - 0x80, -127) + change, -1023, 1023);
  return ((value + 1023) * 255 + 1023) / 2046;
}

}  // namespace

BlockPixels DecodeEtc2(ByteSpan block, bool has_one_bit_alpha) {
  const BigEndianBlock bits(block);
  // With one bit of alpha, every block has deltas, and the bit that would say so marks an opaque block.
  const bool has_delta = has_one_bit_alpha || bits.At(33, 1) == 1;
  const bool is_opaque = !has_one_bit_alpha || bits.At(33, 1) == 1;
  std::array<Color, 2> bases{};
  for (std::size_t c = 0; c < 3; ++c) {
    const int low = 56 - 8 * static_cast<int>(c);
    const int first = bits.At(low + 3, 5);
    const int second = first + (bits.At(low, 3) ^ 4) - 4;
    // A delta that overflows red, green or blue selects the T, H or planar mode.
    if (has_delta && (second < 0 || second > 31))
      return c == 2 ? DecodePlane(bits)
                    : Painted(bits, c == 0 ? ColorsOfModeT(bits) : ColorsOfModeH(bits), is_opaque);
    bases[0][c] = has_delta ? Widened(first, 5) : Widened(bits.At(low + 4, 4), 4);
    bases[1][c] = has_delta ? Widened(second, 5) : Widened(bits.At(low, 4), 4);
  }
  return DecodeHalves(bits, bases, is_opaque);
}

BlockValues DecodeEac(ByteSpan block, EacDepth depth) {
  const BigEndianBlock bits(block);
  BlockValues values;
  for (int i = 0; i < 16; ++i) {
    const int index = bits.At(45 - 3 * EtcPlace(i), 3);
    const int size = kEacSteps[static_cast<std::size_t>(bits.At(48, 4))][static_cast<std::size_t>(index % 4)];
    values[static_cast<std::size_t>(i)] =
        static_cast<unsigned>(EacValue(bits.At(56, 8), index < 4 ? -size : size - 1, bits.At(52, 4), depth));
  }
  return values;
}

}  // namespace galley
