#include "geometry/triangle_tree.h"

#include <numeric>

#include "geometry/spatial_order.h"

namespace galley {

TriangleTree::TriangleTree(std::span<const Float3> positions, std::span<const std::uint32_t> indices)
    : positions_(positions),
      indices_(indices),
      run_length_(std::clamp<std::size_t>(indices.size() / 3 / 4096, 1, 32)) {
  if (run_length_ > 1) {
    order_ = SpatialOrder(positions, indices);
  } else {
    order_.resize(indices.size() / 3);
    std::iota(order_.begin(), order_.end(), 0U);
  }
  std::vector<Box> boxes((order_.size() + run_length_ - 1) / run_length_);
  for (std::size_t run = 0; run < boxes.size(); ++run) {
    Box box;
    for (std::size_t i = run * run_length_; i < std::min(order_.size(), (run + 1) * run_length_); ++i) {
      for (const std::uint32_t index : indices.subspan(std::size_t{3} * order_[i], 3))
        box.Include(positions[index]);
    }
    boxes[run] = box;
  }
  runs_ = BoxTree::Build(boxes, run_length_ > 2 ? 1 : 4);
}

}  // namespace galley
