// A bounding volume hierarchy. The same boxes always give the same tree.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "geometry/affine.h"

namespace galley {

/// It starts empty.
struct Box {
  Float3 min{kFar, kFar, kFar};
  Float3 max{-kFar, -kFar, -kFar};

  static constexpr float kFar = std::numeric_limits<float>::infinity();

  bool IsEmpty() const { return min[0] > max[0]; }
  void Include(const Float3& point) { Include(Box{point, point}); }
  void Include(const Box& other) {
    for (std::size_t i = 0; i < 3; ++i) {
      min[i] = std::min(min[i], other.min[i]);
      max[i] = std::max(max[i], other.max[i]);
    }
  }
  bool Touches(const Box& other) const {
    return min[0] <= other.max[0] && other.min[0] <= max[0] && min[1] <= other.max[1] &&
           other.min[1] <= max[1] && min[2] <= other.max[2] && other.min[2] <= max[2];
  }
  double SquaredDistance(Vector point) const {
    const Vector below = Widen(min) - point;
    const Vector above = point - Widen(max);
    const Vector gap{std::max({below.x, above.x, 0.0}), std::max({below.y, above.y, 0.0}),
                     std::max({below.z, above.z, 0.0})};
    return Dot(gap, gap);
  }
  double LongestSide() const {
    const Vector size = Widen(max) - Widen(min);
    return std::max({size.x, size.y, size.z, 0.0});
  }

  /// Around all of it once it is moved, with a margin for rounding.
  Box MovedBy(const Affine& transform) const;
};

struct BoxTree {
  static constexpr std::size_t kDeepest = 62;

  struct Node {
    Box box;
    std::uint32_t first = 0;  ///< In `order`; or with no count, the first of its two children.
    std::uint32_t count = 0;
  };

  std::vector<Node> nodes;           ///< Breadth first. None if there are no boxes.
  std::vector<std::uint32_t> order;  ///< The boxes' indices, leaf by leaf.

  /// No box may be empty.
  static BoxTree Build(std::span<const Box> boxes, std::uint32_t leaf_size = 4);

  /// Calls `visit` with the index of each box in every leaf that `may_hold` accepts, as it does all above it.
  void Search(const auto& may_hold, const auto& visit) const {
    std::array<std::uint32_t, kDeepest + 2> pending{};
    for (std::size_t left = nodes.empty() ? 0 : 1; left > 0;) {
      const Node& node = nodes[pending[--left]];
      if (!may_hold(node.box)) continue;
      for (std::uint32_t i = 0; i < node.count; ++i) visit(order[node.first + i]);
      if (node.count > 0) continue;
      pending[left++] = node.first + 1;
      pending[left++] = node.first;
    }
  }

  /// The least of `squared_distance_of` over the boxes' indices; or the first that is found within `enough`.
  double Nearest(Vector point, double enough, const auto& squared_distance_of) const {
    double least = std::numeric_limits<double>::infinity();
    std::array<std::pair<double, std::uint32_t>, kDeepest + 2> pending{};
    for (std::size_t left = nodes.empty() ? 0 : 1; left > 0 && least > enough;) {
      const auto [distance, index] = pending[--left];
      const Node& node = nodes[index];
      if (distance >= least) continue;
      for (std::uint32_t i = 0; i < node.count; ++i)
        least = std::min(least, squared_distance_of(order[node.first + i]));
      if (node.count > 0) continue;
      for (const std::uint32_t child : {node.first, node.first + 1})
        pending[left++] = {nodes[child].box.SquaredDistance(point), child};
      if (pending[left - 1].first > pending[left - 2].first) std::swap(pending[left - 1], pending[left - 2]);
    }
    return least;
  }
};

}  // namespace galley
