#include "kinds/mesh/renumber.h"

#include <algorithm>
#include <array>

namespace galley::mesh {
namespace {

void DropCollapsedTriangles(std::vector<std::uint32_t>& indices) {
  std::size_t kept = 0;
  for (std::size_t i = 0; i + 3 <= indices.size(); i += 3) {
    const std::array corners = {indices[i], indices[i + 1], indices[i + 2]};
    if (corners[0] == corners[1] || corners[1] == corners[2] || corners[2] == corners[0]) continue;
    for (const std::uint32_t corner : corners) indices[kept++] = corner;
  }
  indices.resize(kept);
}

std::vector<std::uint32_t> RenumberByTable(std::vector<std::uint32_t>& indices, std::uint32_t lowest,
                                           std::size_t span) {
  std::vector<std::uint32_t> used;
  std::vector<std::uint32_t> table(span);
  for (const std::uint32_t index : indices) table[index - lowest] = 1;
  for (std::size_t i = 0; i < span; ++i) {
    if (table[i] == 0) continue;
    table[i] = static_cast<std::uint32_t>(used.size());
    used.push_back(lowest + static_cast<std::uint32_t>(i));
  }
  for (std::uint32_t& index : indices) index = table[index - lowest];
  return used;
}

std::vector<std::uint32_t> RenumberBySorting(std::vector<std::uint32_t>& indices) {
  std::vector<std::uint32_t> used = indices;
  std::ranges::sort(used);
  used.erase(std::unique(used.begin(), used.end()), used.end());
  for (std::uint32_t& index : indices) {
    index = static_cast<std::uint32_t>(std::ranges::lower_bound(used, index) - used.begin());
  }
  return used;
}

}  // namespace

std::vector<std::uint32_t> KeepUsedVertices(std::vector<std::uint32_t>& indices) {
  DropCollapsedTriangles(indices);
  return RenumberVertices(indices);
}

std::vector<std::uint32_t> RenumberVertices(std::vector<std::uint32_t>& indices) {
  if (indices.empty()) return {};
  const auto [lowest, highest] = std::ranges::minmax(indices);
  const std::size_t span = std::size_t{highest} - lowest + 1;
  return span <= indices.size() * 4 ? RenumberByTable(indices, lowest, span) : RenumberBySorting(indices);
}

}  // namespace galley::mesh
