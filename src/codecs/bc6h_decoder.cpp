#include "codecs/bc6h_format.h"
#include "codecs/bc7_format.h"
#include "codecs/block_bits.h"
#include "codecs/block_codec.h"

namespace galley {
namespace {

std::array<unsigned, 12> ReadEndpoints(BitReader& bits, const Bc6hMode& mode) {
  std::array<unsigned, 12> codes{};
  for (const Bc6hRun& run : mode.Runs()) codes[run.field] |= bits.Read(run.count) << run.low;
  const unsigned last = (1U << mode.bits) - 1;
  for (std::size_t n = 3; n < codes.size() && mode.HasDeltas(); ++n) {
    const unsigned sign = 1U << (mode.delta_bits[n % 3] - 1);
    codes[n] = (codes[n % 3] + (codes[n] ^ sign) - sign) & last;
  }
  for (unsigned& code : codes) {
    if (mode.bits < 16 && code > 0) code = code == last ? 0xffff : ((code << 16U) + 0x8000) >> mode.bits;
  }
  return codes;
}

std::array<HalfPixel, 16> DecodeBlock(ByteSpan block) {
  std::array<HalfPixel, 16> pixels{};
  pixels.fill({0, 0, 0, kHalfOne});
  const unsigned code = block[0] & ((block[0] & 2U) == 0 ? 3U : 31U);
  const auto* mode = std::ranges::find(kBc6hModes, code, &Bc6hMode::code);
  if (mode == kBc6hModes.end()) return pixels;  // A reserved mode is black.

  BitReader bits(block);
  bits.Read(mode->CodeBits());
  const std::array<unsigned, 12> ends = ReadEndpoints(bits, *mode);
  const std::int32_t second = mode->Subsets() == 2 ? kSecondOfTwo[bits.Read(5)] : 0;
  const BlockValues weights = bits.ReadWeights(mode->Subsets() == 2 ? 3 : 4, 1U | 1U << (second >> 16));
  for (std::size_t i = 0; i < 16; ++i) {
    const unsigned* line = &ends[(second >> i & 1) == 1 ? 6 : 0];
    for (std::size_t c = 0; c < 3; ++c)
      pixels[i][c] =
          static_cast<Half>(((64 - weights[i]) * line[c] + weights[i] * line[3 + c] + 32) / 64 * 31 / 64);
  }
  return pixels;
}

}  // namespace

HalfImage DecodeBc6h(ByteSpan blocks, Extent size) {
  return DecodeEachBlock<HalfPixel>(blocks, 16, size, DecodeBlock);
}

}  // namespace galley
