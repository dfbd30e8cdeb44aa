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

}  // namespace

BlockPixels DecodeEtc2(ByteSpan block) {
  const BigEndianBlock bits(block);
  std::array<Color, 2> bases{};
  for (std::size_t c = 0; c < 3; ++c) {
    const int low = 56 - 8 * static_cast<int>(c);
    const int first = bits.At(low + 3, 5);
    const int second = first + (bits.At(low, 3) ^ 4) - 4;
    const bool has_delta = bits.At(33, 1) == 1;
    if (has_delta && (second < 0 || second > 31)) return DecodePlane(bits);
    bases[0][c] = has_delta ? Widened(first, 5) : Widened(bits.At(low + 4, 4), 4);
    bases[1][c] = has_delta ? Widened(second, 5) : Widened(bits.At(low, 4), 4);
  }
  BlockPixels pixels;
  for (int i = 0; i < 16; ++i) {
    const int half = bits.At(32, 1) == 1 ? i / 8 : i % 4 / 2;
    const int step = kEtcSteps[static_cast<std::size_t>(bits.At(37 - 3 * half, 3))]
                              [static_cast<std::size_t>(bits.At(EtcPlace(i), 1))];
    Color value = bases[static_cast<std::size_t>(half)];
    for (int& channel : value) channel += bits.At(16 + EtcPlace(i), 1) == 1 ? -step : step;
    pixels[static_cast<std::size_t>(i)] = PixelOf(value);
  }
  return pixels;
}

BlockValues DecodeEac(ByteSpan block, EacDepth depth) {
  const BigEndianBlock bits(block);
  BlockValues values;
  for (int i = 0; i < 16; ++i) {
    const int index = bits.At(45 - 3 * EtcPlace(i), 3);
    const int size = kEacSteps[static_cast<std::size_t>(bits.At(48, 4))][static_cast<std::size_t>(index % 4)];
    const int step = index < 4 ? -size : size - 1;
    const int narrow = std::clamp(bits.At(56, 8) + step * bits.At(52, 4), 0, 255);
    const int wide = std::clamp(8 * bits.At(56, 8) + 4 + step * std::max(8 * bits.At(52, 4), 1), 0, 2047);
    values[static_cast<std::size_t>(i)] =
        static_cast<unsigned>(depth == EacDepth::k8Bits ? narrow : (wide * 255 + 1023) / 2047);
  }
  return values;
}

}  // namespace galley
