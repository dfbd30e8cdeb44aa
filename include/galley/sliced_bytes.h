// Cooked bytes come in slices, coarsest first: a texture's mips, a mesh's levels of detail. The first slices
// of an asset are usable without the rest.
#pragma once

#include <array>
#include <cstdint>

#include "galley/bytes.h"

namespace galley {

inline constexpr std::uint32_t kMaxSlices = 12;

/// One row of an asset's table of detail, which the manifest carries.
struct SliceInfo {
  ByteSize end;                ///< From the start of the cooked bytes.
  std::uint32_t elements = 0;  ///< At this level: a mesh's triangles, a texture's longer side.
  float error = 0;             ///< How far a mesh strays from its finest level, in metres.
};

/// The first slices of an asset, wherever each lies in memory. Owns nothing.
class SlicedBytes {
 public:
  SlicedBytes() = default;
  explicit SlicedBytes(ByteSpan whole) : slices_{whole}, count_(1), full_size_{whole.size()} {}

  /// With no slice yet, of an asset that has `full_size` in all.
  explicit SlicedBytes(ByteSize full_size) : full_size_(full_size) {}

  /// At most kMaxSlices times.
  void Append(ByteSpan slice) { slices_[count_++] = slice; }

  std::uint32_t SliceCount() const { return count_; }
  ByteSize FullSize() const { return full_size_; }

  /// The first slice, which has the headers. For a kind without levels of detail it is the whole asset.
  ByteSpan Head() const { return slices_[0]; }

  /// Empty unless one slice holds all of the range.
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
