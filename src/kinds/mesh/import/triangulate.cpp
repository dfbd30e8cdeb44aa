// The polygon is projected onto the plane that it faces, its holes are joined to its outline by bridges, and
// then ears are cut off it. An ear is a convex corner whose triangle has no other corner in it.
//
// Two things keep a polygon of many thousand corners quick. Only corners that are not convex can lie in an
// ear, and those are kept in a grid. And a corner whose neighbour has just been cut off goes to the back of
// the queue, so the triangles stay small for as long as they can, and cover few cells of that grid.
#include "kinds/mesh/import/triangulate.h"

#include <cassert>
#include <deque>
#include <optional>
#include <tuple>

namespace galley::mesh {
namespace {

/// A corner of the polygon in its plane, in a ring that runs counter-clockwise.
struct RingCorner {
  double x = 0;
  double y = 0;
  std::uint32_t position = 0;  ///< The index into the caller's positions.
  std::uint32_t previous = 0;
  std::uint32_t next = 0;
  std::uint32_t times_queued = 0;
  bool is_cut_off = false;

  bool IsAt(const RingCorner& other) const { return x == other.x && y == other.y; }
};

using Ring = std::vector<RingCorner>;

/// Returns twice the area of the triangle, which is positive if it turns left at `b`.
double LeftTurn(const RingCorner& a, const RingCorner& b, const RingCorner& c) {
  return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
}

bool IsInTriangle(const RingCorner& point, const RingCorner& a, const RingCorner& b, const RingCorner& c) {
  return LeftTurn(a, b, point) >= 0 && LeftTurn(b, c, point) >= 0 && LeftTurn(c, a, point) >= 0;
}

/// Appends a loop of corners, projected along the largest component of `normal`.
void AppendLoop(std::span<const Float3> positions, std::uint32_t first, std::uint32_t end, Vector normal,
                bool is_reversed, Ring& ring) {
  const std::array components = {normal.x, normal.y, normal.z};
  const auto axis = static_cast<std::size_t>(
      std::ranges::max_element(components, {}, [](double value) { return std::abs(value); }) -
      components.begin());
  std::size_t across = (axis + 1) % 3;
  std::size_t up = (axis + 2) % 3;
  if (components[axis] < 0) std::swap(across, up);
  const auto finite = [](float number) { return std::isfinite(number) ? number : 0; };
  for (std::uint32_t i = first; i < end; ++i) {
    const std::uint32_t before = i == first ? end - 1 : i - 1;
    const std::uint32_t after = i + 1 == end ? first : i + 1;
    ring.push_back({finite(positions[i][across]), finite(positions[i][up]), i, is_reversed ? after : before,
                    is_reversed ? before : after});
  }
}

/// True if `target` lies in the angle that the polygon fills at `corner`.
bool OpensTowards(const Ring& ring, const RingCorner& corner, const RingCorner& target) {
  const bool is_left_of_way_in = LeftTurn(ring[corner.previous], corner, target) >= 0;
  const bool is_left_of_way_out = LeftTurn(corner, ring[corner.next], target) >= 0;
  return LeftTurn(ring[corner.previous], corner, ring[corner.next]) > 0
             ? is_left_of_way_in && is_left_of_way_out
             : is_left_of_way_in || is_left_of_way_out;
}

/// Returns a corner of the outline that `from`, the rightmost corner of a hole, can see. A ray to the right
/// finds an edge. The edge's far end is in sight unless other corners stand in the way, and of those the one
/// that is nearest to the ray is in sight. Returns nothing for a hole that lies outside the outline.
std::optional<std::uint32_t> FindBridgeEnd(const Ring& ring, const RingCorner& from) {
  std::optional<std::uint32_t> end;
  RingCorner hit{std::numeric_limits<double>::infinity(), from.y};
  std::uint32_t at = 0;
  do {
    const RingCorner& low = ring[at];
    const RingCorner& high = ring[low.next];
    if (low.y <= from.y && from.y <= high.y && low.y < high.y) {
      const double x = low.x + (from.y - low.y) / (high.y - low.y) * (high.x - low.x);
      if (x >= from.x && x < hit.x) {
        hit.x = x;
        end = from.y == low.y || (from.y != high.y && low.x > high.x) ? at : low.next;
      }
    }
    at = low.next;
  } while (at != 0);
  if (!end) return end;

  const RingCorner far = ring[*end];
  std::pair best(std::numeric_limits<double>::infinity(), 0.0);
  do {
    const RingCorner& corner = ring[at];
    const bool is_in_the_way =
        corner.x >= from.x && corner.x <= far.x &&
        (far.y >= from.y ? IsInTriangle(corner, from, hit, far) : IsInTriangle(corner, from, far, hit));
    if (is_in_the_way && OpensTowards(ring, corner, from)) {
      const std::pair slope_and_x(corner.x > from.x ? std::abs(corner.y - from.y) / (corner.x - from.x) : 0,
                                  corner.x);
      if (slope_and_x < best) std::tie(best, end) = std::pair(slope_and_x, at);
    }
    at = corner.next;
  } while (at != 0);
  return end;
}

/// Joins a hole to the outline by two edges, one each way. Both ends of the bridge then stand in the ring
/// twice.
void JoinHole(Ring& ring, std::uint32_t rightmost) {
  const std::optional<std::uint32_t> end = FindBridgeEnd(ring, ring[rightmost]);
  if (!end) return;
  const auto hole_again = static_cast<std::uint32_t>(ring.size());
  const std::uint32_t end_again = hole_again + 1;
  ring.push_back(RingCorner(ring[rightmost]));
  ring.push_back(RingCorner(ring[*end]));
  const auto link = [&](std::uint32_t from, std::uint32_t to) {
    ring[from].next = to;
    ring[to].previous = from;
  };
  link(ring[hole_again].previous, hole_again);
  link(end_again, ring[end_again].next);
  link(hole_again, end_again);
  link(*end, rightmost);
}

Ring RingOf(std::span<const Float3> positions, std::span<const std::uint32_t> hole_starts) {
  const auto size = static_cast<std::uint32_t>(positions.size());
  const std::uint32_t outline_end = hole_starts.empty() ? size : hole_starts.front();
  const Vector normal = PolygonNormal(positions.first(outline_end));
  Ring ring;
  ring.reserve(size + 2 * hole_starts.size());
  AppendLoop(positions, 0, outline_end, normal, false, ring);
  std::vector<std::uint32_t> rightmost_corners;
  for (std::size_t hole = 0; hole < hole_starts.size(); ++hole) {
    const std::uint32_t first = hole_starts[hole];
    const std::uint32_t end = hole + 1 < hole_starts.size() ? hole_starts[hole + 1] : size;
    assert(first <= end && end <= size);
    AppendLoop(positions, first, end, normal,
               Dot(PolygonNormal(positions.subspan(first, end - first)), normal) > 0, ring);
    if (end - first < 3) continue;
    const auto rightmost = std::ranges::max_element(ring.begin() + first, ring.end(), {}, &RingCorner::x);
    rightmost_corners.push_back(static_cast<std::uint32_t>(rightmost - ring.begin()));
  }
  std::ranges::stable_sort(rightmost_corners, std::greater(), [&](std::uint32_t i) { return ring[i].x; });
  for (const std::uint32_t rightmost : rightmost_corners) JoinHole(ring, rightmost);
  return ring;
}

/// Finds the corners that lie near a triangle. Columns and rows hold equal numbers of corners, so that a
/// cluster of them in a large polygon does not fall into one cell.
class CornerGrid {
 public:
  CornerGrid(const Ring& ring, std::span<const std::uint32_t> corners) {
    constexpr std::size_t kCornersInACell = 8;
    std::size_t side = 1;
    while (side * side * kCornersInACell < corners.size()) ++side;
    columns_ = Borders(ring, corners, side, &RingCorner::x);
    rows_ = Borders(ring, corners, side, &RingCorner::y);
    cells_.resize(side * side);
    for (const std::uint32_t corner : corners)
      cells_[Place(rows_, ring[corner].y) * side + Place(columns_, ring[corner].x)].push_back(corner);
  }

  /// True if `test` is true of any corner in the cells that the triangle's bounds cover.
  bool AnyNear(const RingCorner& a, const RingCorner& b, const RingCorner& c, const auto& test) const {
    const auto [left, right] = std::minmax({a.x, b.x, c.x});
    const auto [bottom, top] = std::minmax({a.y, b.y, c.y});
    const std::size_t first_column = Place(columns_, left);
    const std::size_t last_column = Place(columns_, right);
    const std::size_t last_row = Place(rows_, top);
    for (std::size_t row = Place(rows_, bottom); row <= last_row; ++row) {
      for (std::size_t column = first_column; column <= last_column; ++column) {
        if (std::ranges::any_of(cells_[row * (columns_.size() + 1) + column], test)) return true;
      }
    }
    return false;
  }

 private:
  static std::vector<double> Borders(const Ring& ring, std::span<const std::uint32_t> corners,
                                     std::size_t side, double RingCorner::*coordinate) {
    if (side == 1) return {};
    std::vector<double> sorted;
    for (const std::uint32_t corner : corners) sorted.push_back(ring[corner].*coordinate);
    std::ranges::sort(sorted);
    std::vector<double> borders;
    for (std::size_t i = 1; i < side; ++i) borders.push_back(sorted[i * sorted.size() / side]);
    return borders;
  }

  static std::size_t Place(const std::vector<double>& borders, double value) {
    return static_cast<std::size_t>(std::ranges::upper_bound(borders, value) - borders.begin());
  }

  std::vector<double> columns_;
  std::vector<double> rows_;
  std::vector<std::vector<std::uint32_t>> cells_;
};

/// Says which corners may be cut off. A polygon that crosses itself runs out of true ears.
enum class EarRule : std::uint8_t { kEmpty, kConvex, kAny };

class EarCutter {
 public:
  EarCutter(Ring ring, std::vector<std::uint32_t>& triangles)
      : ring_(std::move(ring)), grid_(ring_, CornersWhere(false)), triangles_(triangles) {}

  void CutAll() {
    // Cutting an ear of a polygon that touches itself can free a corner far away, so each rule gets a few
    // rounds.
    constexpr int kRounds = 4;
    left_ = CornersWhere(true).size();
    for (const EarRule rule : {EarRule::kEmpty, EarRule::kConvex, EarRule::kAny}) {
      for (int round = 0; round < kRounds && left_ > 2; ++round) CutRound(rule);
    }
    assert(left_ == 2);
  }

 private:
  double TurnAt(const RingCorner& corner) const {
    return LeftTurn(ring_[corner.previous], corner, ring_[corner.next]);
  }

  /// Returns the corners that remain, starting with the second, so that a convex polygon begins as a fan
  /// would.
  std::vector<std::uint32_t> CornersWhere(bool may_be_convex) const {
    std::vector<std::uint32_t> corners;
    std::uint32_t at = start_;
    do {
      at = ring_[at].next;
      if (may_be_convex || TurnAt(ring_[at]) <= 0) corners.push_back(at);
    } while (at != start_);
    return corners;
  }

  bool IsEar(const RingCorner& tip, EarRule rule) const {
    const RingCorner& before = ring_[tip.previous];
    const RingCorner& after = ring_[tip.next];
    const double turn = TurnAt(tip);
    // A doubled corner or a spike covers nothing. A corner within a straight edge is kept, or it would leave
    // a crack.
    const bool turns_back =
        (before.x - tip.x) * (after.x - tip.x) + (before.y - tip.y) * (after.y - tip.y) >= 0;
    if (rule == EarRule::kAny || (turn == 0 && turns_back)) return true;
    if (turn <= 0 || rule == EarRule::kConvex) return turn > 0;
    return !grid_.AnyNear(before, tip, after, [&](std::uint32_t index) {
      const RingCorner& other = ring_[index];
      return !other.is_cut_off && IsInTriangle(other, before, tip, after) && !other.IsAt(before) &&
             !other.IsAt(tip) && !other.IsAt(after) && TurnAt(other) <= 0;
    });
  }

  void CutRound(EarRule rule) {
    std::deque<std::uint32_t> queue;
    const auto enqueue = [&](std::uint32_t index) {
      ++ring_[index].times_queued;
      queue.push_back(index);
    };
    for (const std::uint32_t index : CornersWhere(true)) enqueue(index);
    for (; !queue.empty() && left_ > 2; queue.pop_front()) {
      RingCorner& tip = ring_[queue.front()];
      if (--tip.times_queued > 0 || !IsEar(tip, rule)) continue;
      triangles_.insert(triangles_.end(),
                        {ring_[tip.previous].position, tip.position, ring_[tip.next].position});
      tip.is_cut_off = true;
      ring_[tip.previous].next = tip.next;
      ring_[tip.next].previous = tip.previous;
      start_ = tip.previous;
      --left_;
      enqueue(tip.previous);
      enqueue(tip.next);
    }
  }

  Ring ring_;
  std::uint32_t start_ = 0;  ///< A corner that has not been cut off.
  CornerGrid grid_;
  std::vector<std::uint32_t>& triangles_;
  std::size_t left_ = 0;
};

}  // namespace

Vector PolygonNormal(std::span<const Float3> outline) {
  Vector normal;
  for (std::size_t i = 2; i < outline.size(); ++i) {
    const Vector origin = Widen(outline[0]);
    normal = normal + Cross(Widen(outline[i - 1]) - origin, Widen(outline[i]) - origin);
  }
  return normal;
}

void Triangulate(std::span<const Float3> positions, std::span<const std::uint32_t> hole_starts,
                 std::vector<std::uint32_t>& triangles) {
  if ((hole_starts.empty() ? positions.size() : hole_starts.front()) < 3) return;
  EarCutter(RingOf(positions, hole_starts), triangles).CutAll();
}

}  // namespace galley::mesh
