#include "geometry/box_tree.h"

#include <numeric>

namespace galley {
namespace {

constexpr std::size_t kBins = 16;

/// From here on a node is halved by count, which bounds the depth whatever the boxes are.
constexpr std::size_t kDeepestByArea = BoxTree::kDeepest - 32;

double HalfArea(const Box& box) {
  const Vector size = Widen(box.max) - Widen(box.min);
  return box.IsEmpty() ? 0 : size.x * size.y + size.y * size.z + size.z * size.x;
}

float CentreOf(const Box& box, std::size_t axis) {
  return box.min[axis] / 2 + box.max[axis] / 2;
}

/// Reorders `items` so that the two sides have the least area for their counts, and returns the first side's
/// size.
std::size_t SplitByArea(std::span<std::uint32_t> items, std::span<const Box> boxes,
                        std::vector<std::uint32_t>& spare) {
  Box centres;
  for (const std::uint32_t item : items)
    centres.Include(Float3{CentreOf(boxes[item], 0), CentreOf(boxes[item], 1), CentreOf(boxes[item], 2)});
  const Vector size = Widen(centres.max) - Widen(centres.min);
  const std::size_t axis = size.x >= size.y && size.x >= size.z ? 0 : size.y >= size.z ? 1 : 2;
  const double length = double{centres.max[axis]} - centres.min[axis];
  if (!(length > 0)) return items.size() / 2;
  const double scale = kBins / length;
  const auto bin_of = [&](std::uint32_t item) {
    return std::min(
        static_cast<std::size_t>((double{CentreOf(boxes[item], axis)} - centres.min[axis]) * scale),
        kBins - 1);
  };
  std::array<Box, kBins> bins;
  std::array<double, kBins> counts{};
  for (const std::uint32_t item : items) {
    const std::size_t bin = bin_of(item);
    bins[bin].Include(boxes[item]);
    ++counts[bin];
  }
  std::array<double, kBins - 1> costs{};
  std::array<Box, 2> sides;
  std::array<double, 2> totals{};
  for (std::size_t i = 0; i < costs.size(); ++i) {
    sides[0].Include(bins[i]);
    sides[1].Include(bins[kBins - 1 - i]);
    costs[i] += HalfArea(sides[0]) * (totals[0] += counts[i]);
    costs[kBins - 2 - i] += HalfArea(sides[1]) * (totals[1] += counts[kBins - 1 - i]);
  }
  const auto last_bin = static_cast<std::size_t>(std::ranges::min_element(costs) - costs.begin());
  std::size_t kept = 0;
  spare.clear();
  for (const std::uint32_t item : items)
    bin_of(item) <= last_bin ? void(items[kept++] = item) : spare.push_back(item);
  std::ranges::copy(spare, items.subspan(kept).begin());
  return kept;
}

}  // namespace

Box Box::MovedBy(const Affine& transform) const {
  if (IsEmpty()) return {};
  const auto size_of = [](Vector v) { return Vector{std::abs(v.x), std::abs(v.y), std::abs(v.z)}; };
  const auto narrow = [](Vector v) {
    constexpr double kMost = std::numeric_limits<float>::max();
    return Narrow(Vector{std::clamp(v.x, -kMost, kMost), std::clamp(v.y, -kMost, kMost),
                         std::clamp(v.z, -kMost, kMost)});
  };
  const Vector centre = transform.Point((Widen(min) + Widen(max)) * 0.5);
  Vector half = Affine{size_of(transform.x), size_of(transform.y), size_of(transform.z)}.Direction(
      (Widen(max) - Widen(min)) * 0.5);
  half = half + (half + size_of(centre)) * 0x1p-22;
  return {narrow(centre - half), narrow(centre + half)};
}

BoxTree BoxTree::Build(std::span<const Box> boxes, std::uint32_t leaf_size) {
  BoxTree tree{{}, std::vector<std::uint32_t>(boxes.size())};
  if (boxes.empty()) return tree;
  std::iota(tree.order.begin(), tree.order.end(), 0);
  tree.nodes.push_back({{}, 0, static_cast<std::uint32_t>(boxes.size())});
  std::vector<std::uint32_t> spare;
  for (std::size_t index = 0, depth = 0, depth_end = 1; index < tree.nodes.size(); ++index) {
    if (index == depth_end) {
      ++depth;
      depth_end = tree.nodes.size();
    }
    const Node node = tree.nodes[index];
    if (node.count <= leaf_size) continue;
    const auto half = static_cast<std::uint32_t>(
        depth < kDeepestByArea
            ? SplitByArea(std::span(tree.order).subspan(node.first, node.count), boxes, spare)
            : node.count / 2);
    tree.nodes[index] = {{}, static_cast<std::uint32_t>(tree.nodes.size()), 0};
    tree.nodes.insert(tree.nodes.end(), {{{}, node.first, half}, {{}, node.first + half, node.count - half}});
  }
  for (auto node = tree.nodes.rbegin(); node != tree.nodes.rend(); ++node) {
    for (std::uint32_t i = 0; i < node->count; ++i) node->box.Include(boxes[tree.order[node->first + i]]);
    for (std::uint32_t i = 0; node->count == 0 && i < 2; ++i)
      node->box.Include(tree.nodes[node->first + i].box);
  }
  return tree;
}

}  // namespace galley
