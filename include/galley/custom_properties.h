// Reads the custom properties that an artist gave to a part, a joint or a whole model.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "galley/bytes.h"
#include "galley/material_view.h"

namespace galley {

/// Up to four numbers, a flag or text, as a material's parameter is. Where floats cannot hold the numbers, as
/// with a whole number above 2^24, `numbers` has the nearest floats and `text` has the exact digits.
using CustomProperty = MaterialParameter;

/// The properties of one owner, sorted by name. It points into the bytes of the view that returned it, which
/// must outlive it and the text that it returns. It is safe on any thread, and never allocates.
class CustomProperties {
 public:
  CustomProperties() = default;

  std::uint32_t Count() const { return count_; }

  /// The index must be below `Count`, which is asserted unless galley is built with NDEBUG.
  CustomProperty At(std::uint32_t index) const;

  /// Searches linearly.
  std::optional<CustomProperty> Find(std::string_view name) const;

 private:
  friend class MeshView;
  friend class SkeletonView;

  /// Finds the properties of `owner` in the file's table of `count` properties at `offset`.
  CustomProperties(ByteSpan file, std::uint32_t offset, std::uint32_t count, std::uint32_t owner);

  ByteSpan file_;
  std::uint32_t offset_ = 0;
  std::uint32_t count_ = 0;
};

}  // namespace galley
