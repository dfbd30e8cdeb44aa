// An asset that can stream is divided into slices, coarsest first: the mips of a texture, or the levels of
// detail of a mesh. The first slices of an asset are usable without the rest.
#pragma once

#include <array>
#include <cassert>
#include <cstdint>

#include "galley/bytes.h"

namespace galley {

/// No asset has more slices than this.
inline constexpr std::uint32_t kMaxSlices = 12;

/// Describes one slice. The manifest holds these, so they are known before the asset loads.
struct SliceInfo {
  ByteSize end;                ///< Where the slice ends, counted from the start of the cooked bytes.
  std::uint32_t elements = 0;  ///< A mesh's number of triangles at this level, or a texture's longer side.
  float error = 0;             ///< How far a mesh at this level strays from its finest level, in metres.
};

/// Refers to the first slices of an asset, which need not be next to each other in memory. It owns none of
/// the bytes, and never allocates.
class SlicedBytes {
 public:
  SlicedBytes() = default;

  /// Refers to a whole asset as a single slice.
  explicit SlicedBytes(ByteSpan whole) : slices_{whole}, count_(1), full_size_{whole.size()} {}

  /// Starts with no slices, for an asset whose slices add up to `full_size`.
  explicit SlicedBytes(ByteSize full_size) : full_size_(full_size) {}

  /// Adds the next slice. There must be fewer than kMaxSlices so far.
  void Append(ByteSpan slice) {
    assert(count_ < kMaxSlices);
    slices_[count_++] = slice;
  }

  std::uint32_t SliceCount() const { return count_; }
  ByteSize FullSize() const { return full_size_; }

  /// Returns the first slice, which holds the headers. For a kind with no levels of detail, that is the whole
  /// asset.
  ByteSpan Head() const { return slices_[0]; }

  /// Returns a range of the asset's bytes. The result is empty unless the whole range lies within one of
  /// these slices.
  ByteSpan At(std::uint64_t offset, std::uint64_t size) const {
    for (std::uint32_t i = 0; i < count_; offset -= slices_[i++].size()) {
      if (offset >= slices_[i].size()) continue;
      if (size > slices_[i].size() - offset) break;
      return slices_[i].subspan(static_cast<std::size_t>(offset), static_cast<std::size_t>(size));
    }
    return {};
  }

 private:
  std::array<ByteSpan, kMaxSlices> slices_{};
  std::uint32_t count_ = 0;
  ByteSize full_size_;
};

}  // namespace galley
