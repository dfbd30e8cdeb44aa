// What the block encoders read: a run of blocks, copied side by side.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "codecs/half_image.h"
#include "galley/settings.h"

namespace galley {

/// The most lanes of any target. Buffers are padded to it, so that kernels need no partial loads.
inline constexpr std::size_t kMaxLanes = 16;

/// Enough that few vectors run part empty, and few enough to stay in the second-level cache.
inline constexpr std::size_t kMaxStripBlocks = 2048;

struct BlockStrip {
  /// It has as many rows as a block has, and block `i` starts at `i` times that number. Zeros pad it to a
  /// multiple of kMaxLanes blocks.
  Image pixels;
  std::size_t count = 0;
};

/// The first strip has the halves of red and green, and the second those of blue and alpha.
struct HalfStrips {
  BlockStrip strips[2];
};

/// These copy `count` blocks of `side` pixels each way, from number `first` on. Partial blocks are padded
/// from the edge.
BlockStrip MakeStrip(std::span<const Image> images, std::size_t first, std::size_t count,
                     std::uint32_t side = 4);
HalfStrips MakeHalfStrips(std::span<const HalfImage> images, std::size_t first, std::size_t count,
                          std::uint32_t side = 4);

/// Cuts `out` into strips, and calls `encode` with each one's first block, its number of blocks, and its
/// bytes.
void ForEachStrip(std::span<std::uint8_t> out, std::size_t block_size, const auto& encode) {
  const std::size_t total = out.size() / block_size;
  for (std::size_t done = 0; done < total; done += kMaxStripBlocks) {
    const std::size_t count = std::min(kMaxStripBlocks, total - done);
    encode(done, count, out.subspan(done * block_size, count * block_size));
  }
}

/// Where an encoder of 8-byte blocks writes. Several formats put two such blocks side by side.
struct BlockHalves {
  std::uint8_t* first = nullptr;
  std::size_t stride = 8;
};

void EncodeBc1Strip(const BlockStrip& strip, Quality quality, BlockHalves out);
void EncodeBc4Strip(const BlockStrip& strip, int channel, Quality quality, BlockHalves out);
void EncodeBc7Strip(const BlockStrip& strip, Quality quality, std::span<std::uint8_t> out);
void EncodeEtc2Strip(const BlockStrip& strip, Quality quality, BlockHalves out);

/// The kinds of BC7 block. Each takes more bits in a pak than the one before, and longer to decode.
enum class Bc7Family : std::uint8_t { kOneLine, kTwoPlanes, kSubsets };
inline constexpr std::size_t kBc7FamilyCount = 3;

/// Writes the strip's blocks once for each family in turn. Every block has a form with one line, which is in
/// mode 5 if it is solid. Where another family is not worth a fit, its block is all zeros.
void EncodeBc7Families(const BlockStrip& strip, Quality quality, std::span<std::uint8_t> out);

/// Alpha has 8 bits, and any other channel 11.
void EncodeEacStrip(const BlockStrip& strip, int channel, Quality quality, BlockHalves out);

/// `strips` are those of `HalfStrips`.
void EncodeBc6hStrip(const BlockStrip (&strips)[2], Quality quality, std::span<std::uint8_t> out);

}  // namespace galley
