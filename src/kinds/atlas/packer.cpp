// Tallest first, each rectangle goes to the highest place on the first page that has room.
#include "kinds/atlas/packer.h"

#include <bit>
#include <numeric>
#include <optional>

namespace galley::atlas {
namespace {

/// How far down a page is filled, as steps from left to right.
class Skyline {
 public:
  explicit Skyline(Extent size) : size_(size) {}

  std::optional<Placement> Place(Extent rectangle) {
    std::optional<Placement> best;
    for (auto first = steps_.begin(); first != steps_.end() && first->x + rectangle.width <= size_.width;
         ++first) {
      std::uint32_t y = 0;
      for (auto step = first; step != steps_.end() && step->x < first->x + rectangle.width; ++step)
        y = std::max(y, step->y);
      if (y + rectangle.height <= size_.height && (!best || y < best->y)) best = {0, first->x, y};
    }
    if (!best) return std::nullopt;

    const std::uint32_t right = best->x + rectangle.width;
    const auto begin = std::ranges::find(steps_, best->x, &Step::x);
    const auto end = std::ranges::upper_bound(steps_, right, {}, &Step::x);
    const Step beyond = {right, std::prev(end)->y};
    steps_.insert(steps_.erase(begin, end), {{best->x, best->y + rectangle.height}, beyond});
    return best;
  }

 private:
  struct Step {
    std::uint32_t x = 0;
    std::uint32_t y = 0;
  };

  Extent size_;
  std::vector<Step> steps_ = {{}};
};

/// A few sprites on a wide page would make one long strip.
std::uint32_t ChooseWidth(std::span<const Extent> rectangles, std::uint32_t page_size) {
  std::size_t area = 0;
  std::uint32_t width = 4;
  for (const Extent rectangle : rectangles) {
    area += rectangle.Area();
    width = std::max(width, std::bit_ceil(rectangle.width));
  }
  while (width < page_size && std::size_t{width} * width < area) width *= 2;
  return std::min(width, page_size);
}

Packing PackAtWidth(std::span<const Extent> rectangles, std::span<const std::size_t> order, Extent page) {
  Packing packing{std::vector<Placement>(rectangles.size())};
  std::vector<Skyline> skylines;
  for (const std::size_t index : order) {
    for (std::uint32_t number = 0;; ++number) {
      if (number == skylines.size()) {
        skylines.emplace_back(page);
        packing.pages.emplace_back();
      }
      const std::optional<Placement> place = skylines[number].Place(rectangles[index]);
      if (!place) continue;
      packing.places[index] = {number, place->x, place->y};
      const auto covering = [&](std::uint32_t old, std::uint32_t end) {
        return std::max(old, std::min((end + 3) / 4 * 4, page.height));
      };
      Extent& used = packing.pages[number];
      used = {covering(used.width, place->x + rectangles[index].width),
              covering(used.height, place->y + rectangles[index].height)};
      break;
    }
  }
  return packing;
}

}  // namespace

Packing PackRectangles(std::span<const Extent> rectangles, std::uint32_t page_size) {
  std::vector<std::size_t> order(rectangles.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater(), [&](std::size_t i) {
    return std::pair(rectangles[i].height, rectangles[i].width);
  });
  Packing narrow = PackAtWidth(rectangles, order, {ChooseWidth(rectangles, page_size), page_size});
  return narrow.pages.size() == 1 ? narrow : PackAtWidth(rectangles, order, {page_size, page_size});
}

}  // namespace galley::atlas
