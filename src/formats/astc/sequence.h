// ASTC's integer sequences, which store a block's weights and endpoint values in fractions of a bit.
#pragma once

#include <array>
#include <cassert>
#include <cstdint>
#include <span>

#include "formats/astc/block.h"

namespace galley {

/// The 128 bits of a block. Bit 0 is the lowest bit of the first byte.
struct AstcBits {
  /// Sets the bits of `field`, moved up to `start`.
  void Add(std::uint64_t field, int start) {
    assert(start >= 0 && start < 128);
    const std::uint64_t low = field << (start % 64);
    words[0] |= start < 64 ? low : 0;
    words[1] |= start < 64 ? field >> 1U >> (63 - start % 64) : low;
  }

  /// `count` is below 64.
  std::uint64_t Read(int start, int count) const {
    assert(start >= 0 && start + count <= 128);
    const std::uint64_t field =
        start < 64 ? words[0] >> start | words[1] << 1U << (63 - start) : words[1] >> (start % 64);
    return field & ((std::uint64_t{1} << count) - 1);
  }

  /// Weights are stored from the block's last bit downwards.
  void Reverse();

  std::array<std::uint64_t, 2> words{};
};

/// How a block's two sequences are stored.
struct AstcSequenceLayout {
  AstcRange weight_range = AstcRange::k2;
  AstcRange endpoint_range = AstcRange::k6;
  int weight_count = 0;
  int value_count = 0;
  int endpoints_start = 0;
};

/// Returns a block's bits with only its weights and endpoint values set.
AstcBits WriteSequences(const AstcBlock& block, const AstcSequenceLayout& layout);

void ReadSequence(AstcRange range, const AstcLevels& levels, const AstcBits& bits, int start,
                  std::span<std::uint8_t> values);

}  // namespace galley
