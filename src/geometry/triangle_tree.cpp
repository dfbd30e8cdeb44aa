#include "geometry/triangle_tree.h"

#include <numeric>

#include "geometry/spatial_order.h"

namespace galley {

TriangleTree::TriangleTree(std::span<const Float3> positions, std::span<const std::uint32_t> indices)
    : positions_(positions),
      indices_(indices),
      run_length_(std::clamp<std::size_t>(indices.size() / 3 / 4096, 1, kLongestRun)) {
  if (run_length_ > 1) {
    order_ = SpatialOrder(positions, indices);
  } else {
    order_.resize(indices.size() / 3);
    std::iota(order_.begin(), order_.end(), 0U);
  }
  std::vector<Box> boxes((order_.size() + run_length_ - 1) / run_length_);
  for (std::size_t run = 0; run < boxes.size(); ++run) {
    for (const std::uint32_t triangle : TrianglesOfRun(run)) boxes[run].Include(BoxOf(triangle));
  }
  runs_ = BoxTree::Build(boxes, run_length_ > 2 ? 1 : 4);
}

std::size_t TriangleTree::MeasureBoxes(std::span<const std::uint32_t> triangles, Vector point,
                                       std::span<double> squares) const {
  for (std::size_t i = 0; i < triangles.size(); ++i) squares[i] = BoxOf(triangles[i]).SquaredDistance(point);
  return static_cast<std::size_t>(std::ranges::min_element(squares.first(triangles.size())) -
                                  squares.begin());
}

}  // namespace galley
