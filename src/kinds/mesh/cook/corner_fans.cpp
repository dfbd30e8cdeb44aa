#include "kinds/mesh/cook/corner_fans.h"

#include <algorithm>

#include "kinds/mesh/cook/grouping.h"

namespace galley::mesh {

std::vector<std::uint32_t> PointsOfCorners(const Surface& surface, const std::vector<Float2>& uvs,
                                           const Threads& threads) {
  const auto bits_of = [&](std::size_t i) {
    const Float3& position = surface.positions[i];
    const Float3& normal = surface.normals[i];
    return std::bit_cast<std::array<std::uint32_t, 8>>(std::array{
        position[0], position[1], position[2], normal[0], normal[1], normal[2], uvs[i][0], uvs[i][1]});
  };
  const std::vector<std::uint32_t> firsts = FirstEquals(
      uvs.size(), [&](std::size_t i) { return MixWords(0, bits_of(i).data(), sizeof(bits_of(i))); },
      [&](std::size_t a, std::size_t b) { return bits_of(a) == bits_of(b); }, threads);
  std::vector<std::uint32_t> points(surface.indices.size());
  threads.ForItems(points.size(), [&](std::size_t i) { points[i] = firsts[surface.indices[i]]; });
  return points;
}

std::uint32_t FanFinder::FirstOf(std::uint32_t place) {
  while (firsts_[place] != place) place = firsts_[place] = firsts_[firsts_[place]];
  return place;
}

std::span<const std::uint32_t> FanFinder::Find(std::span<const std::uint32_t> corners) {
  // Two corners share an edge when one's next point is the other's previous.
  const auto edge = [&](std::uint32_t corner, std::uint32_t other_end) {
    return std::uint64_t{static_cast<std::uint8_t>(triangles_[corner / 3])} << 32 | points_[other_end];
  };
  const auto count = static_cast<std::uint32_t>(corners.size());
  incoming_.resize(count);
  firsts_.resize(count);
  for (std::uint32_t i = 0; i < count; ++i) {
    incoming_[i] = {edge(corners[i], PreviousCorner(corners[i])), i};
    firsts_[i] = i;
  }
  // Sorting keeps the tip of a cone with many sides from taking quadratic time.
  const bool is_sorted = count > 16;
  if (is_sorted) std::ranges::sort(incoming_);
  for (std::uint32_t i = 0; i < count; ++i) {
    const std::uint64_t outgoing = edge(corners[i], NextCorner(corners[i]));
    constexpr auto kEdge = &std::pair<std::uint64_t, std::uint32_t>::first;
    auto neighbour = incoming_.end() - 1;
    if (triangles_[corners[i] / 3] != UvHandedness::kNone) {
      neighbour = is_sorted ? std::ranges::lower_bound(incoming_, outgoing, {}, kEdge)
                            : std::ranges::find(incoming_, outgoing, kEdge);
      if (neighbour == incoming_.end() || neighbour->first != outgoing) continue;
    } else if (!is_sorted) {
      neighbour = std::ranges::max_element(incoming_);
    }
    const std::uint32_t own = FirstOf(i);
    const std::uint32_t other = FirstOf(neighbour->second);
    firsts_[std::max(own, other)] = std::min(own, other);
  }
  for (std::uint32_t& first : firsts_) first = firsts_[first];
  return firsts_;
}

}  // namespace galley::mesh
