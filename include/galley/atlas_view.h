// A cooked atlas, read in place: named rectangles on pages. docs/textures.md has the byte layout.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

#include "galley/bytes.h"
#include "galley/result.h"

namespace galley {

/// In pixels, from the top left.
struct Sprite {
  std::string_view name;
  std::uint32_t page = 0;  ///< The atlas's reference slot that holds its texture.
  std::uint32_t x = 0;
  std::uint32_t y = 0;
  std::uint32_t width = 0;
  std::uint32_t height = 0;
  std::array<float, 2> pivot{};           ///< As fractions of its width and height.
  std::array<std::uint32_t, 4> border{};  ///< For nine-slice scaling: left, top, right, bottom.
};

/// The bytes must outlive the view and the names that it returns. Any thread; only a failure allocates.
class AtlasView {
 public:
  static constexpr std::string_view kKind = "atlas";

  static Result<AtlasView> Open(ByteSpan bytes);

  std::uint32_t PageCount() const;

  /// The width and height that rectangles are measured against, whatever size the texture was cooked at.
  std::array<std::uint32_t, 2> PageSize(std::uint32_t page) const;

  std::uint32_t SpriteCount() const;

  /// In order of name. `index` must be below `SpriteCount()`.
  Sprite SpriteAt(std::uint32_t index) const;
  std::optional<Sprite> FindSprite(std::string_view name) const;

 private:
  explicit AtlasView(ByteSpan bytes) : bytes_(bytes) {}

  ByteSpan bytes_;
};

}  // namespace galley
