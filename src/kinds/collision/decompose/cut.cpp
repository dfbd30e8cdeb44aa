#include "kinds/collision/decompose/cut.h"

#include <map>

#include "kinds/collision/extent.h"

namespace galley::collision {
namespace {

/// Where cuts across an axis are tried, as shares of the cluster's extent.
constexpr std::array kCutShares = {0.5, 0.3, 0.7, 0.12, 0.88};
constexpr std::size_t kMostFaceCuts = 12;
constexpr std::size_t kMostIslandCuts = 3;

/// Returns the values of the map, heaviest first. Ties keep the order of their keys.
template <typename Key>
std::vector<Cut> HeaviestFirst(const std::map<Key, std::pair<double, Cut>>& weighed) {
  std::vector<std::pair<double, Cut>> sorted;
  sorted.reserve(weighed.size());
  for (const auto& [key, entry] : weighed) sorted.push_back(entry);
  std::ranges::stable_sort(sorted, std::greater(), &std::pair<double, Cut>::first);
  std::vector<Cut> cuts(sorted.size());
  std::ranges::transform(sorted, cuts.begin(), &std::pair<double, Cut>::second);
  return cuts;
}

}  // namespace

double Remnant::Area() const {
  if (count == 0) return 0;
  return Length(Cross(corners[2] - corners[0], corners[count == 4 ? 3 : 0] - corners[1])) / 2;
}

Cutter::Cutter(const TriangleMesh& mesh, const Islands& islands, double tolerance)
    : island_middles_(islands.count), tolerance_(tolerance) {
  std::vector<Box> boxes(islands.count);
  for (std::size_t i = 0; i < mesh.indices.size(); ++i)
    boxes[islands.of_triangle[i / 3]].Include(mesh.positions[mesh.indices[i]]);
  std::ranges::transform(boxes, island_middles_.begin(),
                         [](const Box& box) { return (Widen(box.min) + Widen(box.max)) * 0.5; });
}

std::array<Remnant, 2> Cutter::Apply(const Cut& cut, const Fragment& fragment) const {
  const Triangle triangle = fragment.Corners();
  std::array<Remnant, 2> sides;
  const auto whole = [&](bool is_in_front) {
    sides[is_in_front ? 1 : 0] = {{triangle[0], triangle[1], triangle[2]}, 3};
    return sides;
  };
  if (cut.kind == Cut::Kind::kIsland) return whole(fragment.island == cut.island);
  if (cut.kind == Cut::Kind::kBetween)
    return whole(Dot(island_middles_[fragment.island], cut.normal) > cut.offset);

  std::array<double, 3> heights{};
  for (std::size_t i = 0; i < 3; ++i) {
    const double height = Dot(triangle[i], cut.normal) - cut.offset;
    heights[i] = std::abs(height) > tolerance_ ? height : 0;
  }
  const auto [lowest, highest] = std::ranges::minmax(heights);
  if (lowest == 0 && highest == 0) return whole(Dot(NormalOf(triangle), cut.normal) < 0);
  if (lowest >= 0 || highest <= 0) return whole(highest > 0);
  const auto add = [&](std::size_t side, Vector corner) {
    sides[side].corners[sides[side].count++] = corner;
  };
  for (std::size_t from = 0; from < 3; ++from) {
    const std::size_t to = (from + 1) % 3;
    if (heights[from] <= 0) add(0, triangle[from]);
    if (heights[from] >= 0) add(1, triangle[from]);
    if (heights[from] * heights[to] >= 0) continue;
    const Vector crossing =
        triangle[from] + (triangle[to] - triangle[from]) * (heights[from] / (heights[from] - heights[to]));
    add(0, crossing);
    add(1, crossing);
  }
  return sides;
}

std::array<std::vector<Fragment>, 2> Cutter::Apply(const Cut& cut,
                                                   std::span<const Fragment> fragments) const {
  std::array<std::vector<Fragment>, 2> sides;
  for (const Fragment& fragment : fragments) {
    const std::array<Remnant, 2> remnants = Apply(cut, fragment);
    for (std::size_t side = 0; side < 2; ++side) {
      const std::span<const Vector> corners = remnants[side].Corners();
      for (std::size_t i = 2; i < corners.size(); ++i)
        sides[side].push_back({{Narrow(corners[0]), Narrow(corners[i - 1]), Narrow(corners[i])},
                               fragment.island,
                               fragment.surface});
    }
  }
  return sides;
}

std::vector<Cut> Cutter::Propose(std::span<const Fragment> fragments, std::span<const double> areas) const {
  std::vector<Cut> cuts;
  ProposeIslands(fragments, areas, cuts);
  ProposeFaces(fragments, areas, cuts);
  for (const Vector axis : kUnitAxes) ProposeAcross(axis, fragments, cuts);
  return cuts;
}

/// Each cut moves to a corner nearby, if there is one, since that is where a shape changes.
void Cutter::ProposeAcross(Vector axis, std::span<const Fragment> fragments, std::vector<Cut>& cuts) const {
  std::vector<double> places;
  places.reserve(3 * fragments.size());
  for (const Fragment& fragment : fragments) {
    for (const Float3& corner : fragment.corners) places.push_back(Dot(Widen(corner), axis));
  }
  const auto [low, high] = std::ranges::minmax(places);
  if (high - low < 16 * tolerance_) return;
  for (const double share : kCutShares) {
    const double even = low + (high - low) * share;
    const double nearest = std::ranges::min(places, {}, [&](double place) { return std::abs(place - even); });
    cuts.push_back(
        {Cut::Kind::kThrough, axis, std::abs(nearest - even) < (high - low) / 10 ? nearest : even});
  }
}

void Cutter::ProposeFaces(std::span<const Fragment> fragments, std::span<const double> areas,
                          std::vector<Cut>& cuts) const {
  const Vector origin = Widen(fragments.front().corners[0]);
  std::map<std::array<std::int64_t, 4>, std::pair<double, Cut>> planes;
  for (std::size_t i = 0; i < fragments.size(); ++i) {
    const Triangle triangle = fragments[i].Corners();
    const Vector normal = Normalized(NormalOf(triangle));
    if (normal == Vector{}) continue;
    const std::array<std::int64_t, 4> key = {
        std::llround(normal.x * 64), std::llround(normal.y * 64), std::llround(normal.z * 64),
        std::llround(Dot(triangle[0] - origin, normal) / (4 * tolerance_))};
    const Cut cut{Cut::Kind::kThrough, normal, Dot(triangle[0], normal)};
    planes.try_emplace(key, 0.0, cut).first->second.first += areas[i];
  }
  // A face with nothing in front of it is on the hull, and cuts nothing off.
  std::size_t count = 0;
  for (const Cut& cut : HeaviestFirst(planes)) {
    const auto is_in_front = [&](const Fragment& fragment) {
      return Extent::Of(fragment.Corners(), cut.normal).high > cut.offset + 16 * tolerance_;
    };
    if (std::ranges::none_of(fragments, is_in_front)) continue;
    cuts.push_back(cut);
    if (++count == kMostFaceCuts) break;
  }
}

void Cutter::ProposeIslands(std::span<const Fragment> fragments, std::span<const double> areas,
                            std::vector<Cut>& cuts) const {
  std::map<std::uint32_t, std::pair<double, Cut>> islands;
  for (std::size_t i = 0; i < fragments.size(); ++i) {
    const Cut cut{.kind = Cut::Kind::kIsland, .island = fragments[i].island};
    islands.try_emplace(cut.island, 0.0, cut).first->second.first += areas[i];
  }
  const std::vector<Cut> largest = HeaviestFirst(islands);
  cuts.insert(cuts.end(), largest.begin(),
              largest.begin() + static_cast<std::ptrdiff_t>(std::min(largest.size() - 1, kMostIslandCuts)));
  if (largest.size() <= kMostIslandCuts) return;
  for (const Vector axis : kUnitAxes) {
    Extent middles;
    for (const Cut& cut : largest) middles.Include(Dot(island_middles_[cut.island], axis));
    if (middles.Size() > tolerance_) cuts.push_back({Cut::Kind::kBetween, axis, middles.Middle()});
  }
}

}  // namespace galley::collision
