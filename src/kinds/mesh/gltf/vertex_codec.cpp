#include "kinds/mesh/gltf/vertex_codec.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cassert>
#include <cstring>

#include "base/byte_io.h"

namespace galley::mesh::gltf {
namespace {

constexpr std::size_t kGroupSize = 16;
constexpr std::size_t kMostBlockElements = 256;
constexpr std::size_t kMostBlockBytes = 8192;
constexpr std::size_t kShortestTail = 24;

/// The differences of one byte position, for each element of a block.
using ByteDeltas = std::array<std::uint8_t, kMostBlockElements>;

/// Returns field `index` of a run of two-bit fields that starts at the lowest bits.
unsigned TwoBitsAt(ByteSpan bytes, std::size_t index) {
  return unsigned{bytes[index / 4]} >> (index % 4 * 2) & 3U;
}

/// Reads sixteen deltas of `bits` bits each. One whose bits are all set is a whole byte, after the group.
void ReadGroup(ByteReader& reader, unsigned bits, std::span<std::uint8_t> out) {
  const ByteSpan packed = reader.Take(bits * kGroupSize / 8);
  if (packed.empty()) return;
  const unsigned all_set = (1U << bits) - 1;
  for (unsigned i = 0; i < kGroupSize; ++i) {
    // Single bits start at the low end of a byte, and wider fields at the high end.
    const unsigned shift = bits == 1 ? i % 8 : 8 - bits - i * bits % 8;
    const unsigned delta = unsigned{packed[i * bits / 8]} >> shift & all_set;
    out[i] = bits < 8 && delta == all_set ? reader.Read<std::uint8_t>() : static_cast<std::uint8_t>(delta);
  }
}

/// `control` 0 and 1 choose among the narrow or the wide groups, 2 means zeros, and 3 plain bytes.
ByteDeltas ReadByteDeltas(ByteReader& reader, unsigned control, std::size_t count) {
  constexpr std::array<unsigned, 5> kGroupBits = {0, 1, 2, 4, 8};
  ByteDeltas deltas{};
  if (control == 3) std::ranges::copy(reader.Take(count), deltas.begin());
  if (control >= 2) return deltas;
  const std::size_t groups = (count + kGroupSize - 1) / kGroupSize;
  const ByteSpan widths = reader.Take((groups + 3) / 4);
  for (std::size_t group = 0; group < groups && !reader.Failed(); ++group) {
    ReadGroup(reader, kGroupBits[control + TwoBitsAt(widths, group)],
              std::span(deltas).subspan(group * kGroupSize, kGroupSize));
  }
  return deltas;
}

/// Adds each zigzag-coded field of `delta` to the same field of `before`.
std::uint32_t AddFields(std::uint32_t before, std::uint32_t delta, unsigned bits) {
  const std::uint32_t mask = (1U << bits) - 1;
  std::uint32_t sum = 0;
  for (unsigned shift = 0; shift < 32; shift += bits) {
    const std::uint32_t field = delta >> shift & mask;
    const std::uint32_t step = (field & 1U) != 0 ? ~(field >> 1U) : field >> 1U;
    sum |= (((before >> shift) + step) & mask) << shift;
  }
  return sum;
}

/// Modes 0 and 1 add to each byte or pair of bytes. Mode 2 flips bits, which its high half says how to turn.
bool IsChannelMode(std::uint8_t mode) {
  return mode < 2 || (mode & 15U) == 2;
}

std::uint32_t Predict(std::uint8_t mode, std::uint32_t before, std::uint32_t delta) {
  return mode < 2 ? AddFields(before, delta, mode == 0 ? 8 : 16) : before ^ std::rotr(delta, mode >> 4U);
}

void DecodeBlock(ByteReader& reader, ByteSpan modes, ByteSpan before, std::span<std::uint8_t> block) {
  const std::size_t stride = before.size();
  const std::size_t count = block.size() / stride;
  const ByteSpan controls = reader.Take(modes.size());
  for (std::size_t channel = 0; channel < controls.size(); ++channel) {
    std::array<ByteDeltas, 4> bytes{};
    for (std::size_t i = 0; i < bytes.size(); ++i)
      bytes[i] = ReadByteDeltas(reader, TwoBitsAt(controls, channel * 4 + i), count);
    auto value = LoadAt<std::uint32_t>(before, channel * 4);
    for (std::size_t element = 0; element < count; ++element) {
      const std::array delta = {bytes[0][element], bytes[1][element], bytes[2][element], bytes[3][element]};
      value = Predict(modes[channel], value, std::bit_cast<std::uint32_t>(delta));
      std::memcpy(&block[element * stride + channel * 4], &value, sizeof(value));
    }
  }
}

}  // namespace

bool DecodeVertexCodec1(ByteSpan packed, std::size_t stride, std::span<std::uint8_t> out) {
  assert(stride > 0 && stride % 4 == 0 && stride <= 256 && out.size() % stride == 0);
  const std::size_t tail_size = stride + stride / 4;
  const std::size_t padded_tail_size = std::max(tail_size, kShortestTail);
  if (packed.size() <= padded_tail_size || packed[0] != kVertexCodec1) return false;
  const ByteSpan modes = packed.last(stride / 4);
  if (!std::ranges::all_of(modes, IsChannelMode)) return false;

  ByteReader reader(packed.subspan(1, packed.size() - 1 - padded_tail_size));
  ByteSpan before = packed.last(tail_size).first(stride);
  const std::size_t block_elements =
      std::min(kMostBlockBytes / stride / kGroupSize * kGroupSize, kMostBlockElements);
  while (!out.empty() && !reader.Failed()) {
    const std::span<std::uint8_t> block = out.first(std::min(out.size(), block_elements * stride));
    DecodeBlock(reader, modes, before, block);
    before = block.last(stride);
    out = out.subspan(block.size());
  }
  return !reader.Failed() && reader.Remaining() == 0;
}

}  // namespace galley::mesh::gltf
