#include "view/app/banner.h"

#include <stb_easy_font.h>

#include <algorithm>

namespace galley::view {
namespace {

constexpr std::uint32_t kFontScale = 2;
constexpr std::uint32_t kFontLine = 12;
constexpr std::uint32_t kBannerMargin = 4;

/// As stb_easy_font writes it: the corners, clockwise from the top left.
struct FontQuad {
  struct Corner {
    float x, y, z;
    std::uint32_t color;
  };
  std::array<Corner, 4> corners;
};

/// In the font's ASCII, and no wider than `width` of its pixels.
std::vector<std::string> Wrapped(const Problems& problems, std::uint32_t width) {
  std::vector<std::string> lines;
  for (const std::string& problem : problems) {
    lines.emplace_back();
    for (const char c : problem) {
      if (c == '\n' || std::cmp_greater(stb_easy_font_width(lines.back().data()), width))
        lines.emplace_back();
      if (c != '\n') lines.back() += c >= ' ' && c <= '~' ? c : '?';
    }
  }
  return lines;
}

void Fill(VkCommandBuffer commands, const std::vector<VkClearRect>& rectangles, VkClearColorValue color) {
  const VkClearAttachment paint{VK_IMAGE_ASPECT_COLOR_BIT, 0, {color}};
  if (!rectangles.empty())
    vkCmdClearAttachments(commands, 1, &paint, static_cast<std::uint32_t>(rectangles.size()),
                          rectangles.data());
}

}  // namespace

void DrawBanner(VkCommandBuffer commands, VkExtent2D size, const Problems& problems) {
  constexpr std::size_t kMostQuadsInLetter = 16;
  std::vector<std::string> lines =
      Wrapped(problems, std::max(size.width / kFontScale, 8 * kBannerMargin) - 4 * kBannerMargin);
  lines.resize(std::min<std::size_t>(lines.size(), size.height / 2 / kFontScale / kFontLine));
  if (lines.empty()) return;
  std::vector<VkClearRect> strokes;
  std::uint32_t top = kBannerMargin;
  for (std::string& line : lines) {
    std::vector<FontQuad> quads(line.size() * kMostQuadsInLetter);
    quads.resize(static_cast<std::size_t>(stb_easy_font_print(
        kBannerMargin, static_cast<float>(std::exchange(top, top + kFontLine)), line.data(), nullptr,
        quads.data(), static_cast<int>(quads.size() * sizeof(FontQuad)))));
    for (const auto& [corners] : quads) {
      const auto pixels = [](float length) { return static_cast<std::uint32_t>(length * kFontScale); };
      if (pixels(corners[2].x) > size.width || pixels(corners[2].y) > size.height) continue;
      strokes.push_back({{{static_cast<std::int32_t>(pixels(corners[0].x)),
                           static_cast<std::int32_t>(pixels(corners[0].y))},
                          {pixels(corners[2].x - corners[0].x), pixels(corners[2].y - corners[0].y)}},
                         0,
                         1});
    }
  }
  Fill(commands, {{{{}, {size.width, top * kFontScale}}, 0, 1}}, {{0.25F, 0.01F, 0.01F, 1}});
  Fill(commands, strokes, {{1, 1, 1, 1}});
}

}  // namespace galley::view
