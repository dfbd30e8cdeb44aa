#include <cstdlib>

#include "codecs/block_bits.h"
#include "codecs/block_variants.h"
#include "formats/blocks/bc6h_format.h"
#include "formats/blocks/bc7_format.h"

namespace galley {
namespace {

int SignExtended(int code, int bits) {
  const int sign = 1 << (bits - 1);
  return (code ^ sign) - sign;
}

/// Stretches an endpoint of `bits` bits over the range of 16.
int Unquantized(int code, int bits, bool is_signed) {
  if (bits == 16 || code == 0) return code;
  const int sign_bits = is_signed ? 1 : 0;
  const int size = std::abs(code);
  const int wide =
      size >= (1 << (bits - sign_bits)) - 1 ? 0xffff >> sign_bits : ((size << 16) + 0x8000) >> bits;
  return code < 0 ? -wide : wide;
}

std::array<int, 12> ReadEndpoints(BitReader& bits, const Bc6hMode& mode, bool is_signed) {
  std::array<int, 12> codes{};
  for (const Bc6hRun& run : mode.Runs())
    codes[run.field] |= static_cast<int>(bits.Read(run.count) << run.low);
  for (std::size_t n = 3; n < codes.size() && mode.HasDeltas(); ++n)
    codes[n] = (codes[n % 3] + SignExtended(codes[n], mode.delta_bits[n % 3])) & ((1 << mode.bits) - 1);
  for (int& code : codes)
    code = Unquantized(is_signed ? SignExtended(code, mode.bits) : code, mode.bits, is_signed);
  return codes;
}

std::array<HalfPixel, 16> DecodeBlock(ByteSpan block, bool is_signed) {
  std::array<HalfPixel, 16> pixels{};
  pixels.fill({0, 0, 0, kHalfOne});
  const unsigned code = block[0] & ((block[0] & 2U) == 0 ? 3U : 31U);
  const auto* mode = std::ranges::find(kBc6hModes, code, &Bc6hMode::code);
  if (mode == kBc6hModes.end()) return pixels;  // A reserved mode is black.

  BitReader bits(block);
  bits.Read(mode->CodeBits());
  const std::array<int, 12> ends = ReadEndpoints(bits, *mode, is_signed);
  const std::int32_t second = mode->Subsets() == 2 ? kSecondOfTwo[bits.Read(5)] : 0;
  const BlockValues weights = bits.ReadWeights(mode->Subsets() == 2 ? 3 : 4, 1U | 1U << (second >> 16));
  for (std::size_t i = 0; i < 16; ++i) {
    const int* line = &ends[(second >> i & 1) == 1 ? 6 : 0];
    const auto weight = static_cast<int>(weights[i]);
    for (std::size_t c = 0; c < 3; ++c) {
      const int value = ((64 - weight) * line[c] + weight * line[3 + c] + 32) >> 6;
      pixels[i][c] =
          static_cast<Half>(std::abs(value) * 31 / (is_signed ? 32 : 64) | (value < 0 ? 0x8000 : 0));
    }
  }
  return pixels;
}

}  // namespace

HalfImage DecodeBc6h(ByteSpan blocks, Extent size) {
  return DecodeEachBlock<HalfPixel>(blocks, 16, size,
                                    [](ByteSpan block) { return DecodeBlock(block, false); });
}

FloatImage DecodeSignedBc6h(ByteSpan blocks, Extent size) {
  return DecodeEachBlock<Light>(blocks, 16, size, [](ByteSpan block) {
    std::array<Light, 16> pixels{};
    std::ranges::transform(DecodeBlock(block, true), pixels.begin(), [](const HalfPixel& pixel) {
      return Light{FromSignedHalf(pixel[0]), FromSignedHalf(pixel[1]), FromSignedHalf(pixel[2]), 1};
    });
    return pixels;
  });
}

}  // namespace galley
