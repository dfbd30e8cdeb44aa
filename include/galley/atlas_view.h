// Reads a cooked atlas in place. An atlas is a set of named rectangles on textures, which are called its
// pages. docs/textures.md has the byte layout.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

#include "galley/bytes.h"
#include "galley/result.h"

namespace galley {

/// One rectangle of an atlas. It is measured in pixels from the top left of its page.
struct Sprite {
  std::string_view name;
  std::uint32_t page = 0;  ///< The index of its page, which is also the reference slot of that texture.
  std::uint32_t x = 0;
  std::uint32_t y = 0;
  std::uint32_t width = 0;
  std::uint32_t height = 0;
  std::array<float, 2> pivot{};  ///< The pivot, as fractions of the sprite's width and height.

  /// The left, top, right and bottom borders for nine-patch scaling.
  std::array<std::uint32_t, 4> border{};
};

/// A view does not own its bytes, which must outlive it and the names that it returns. It is safe on any
/// thread, and only a failure to open allocates. An index must be below the matching count, which is asserted
/// unless galley is built with NDEBUG.
class AtlasView {
 public:
  static constexpr std::string_view kKind = "atlas";

  /// Checks the header and every sprite, and fails if the bytes are damaged.
  static Result<AtlasView> Open(ByteSpan bytes);

  std::uint32_t PageCount() const;

  /// Returns the width and height that the page's rectangles are measured against. Its texture may have been
  /// cooked at another size.
  std::array<std::uint32_t, 2> PageSize(std::uint32_t page) const;

  std::uint32_t SpriteCount() const;

  /// Returns one sprite. Sprites are sorted by name.
  Sprite SpriteAt(std::uint32_t index) const;

  /// Finds a sprite by binary search.
  std::optional<Sprite> FindSprite(std::string_view name) const;

 private:
  explicit AtlasView(ByteSpan bytes) : bytes_(bytes) {}

  ByteSpan bytes_;
};

}  // namespace galley
