#include "kinds/mesh/simplify/fan.h"

namespace galley::mesh {
namespace {

// The weights of the upright planes, for each square of an edge's length. A triangle's own plane weighs twice
// its area.
constexpr double kOpenEdgeWeight = 2;
constexpr double kSeamWeight = 0.25;

}  // namespace

bool Fan::Gather(std::uint32_t hub) {
  hub_ = hub;
  count_ = 0;
  const Vector origin = Widen(mesh_.positions[hub]);
  for (std::uint32_t* link = &mesh_.points[hub].first_corner; *link != kNoIndex;) {
    const std::uint32_t corner = *link;
    WorkingTriangle& triangle = mesh_.triangles[corner / 4];
    const std::uint32_t k = corner % 4;
    if (!triangle.IsLive()) {
      *link = triangle.next[k];
      continue;
    }
    link = &triangle.next[k];
    if (count_ == kMostSpokes) return false;
    const std::uint32_t after = (1U << k) & 3;
    const std::uint32_t before = (1U << after) & 3;
    const std::array ends = {triangle.points[after], triangle.points[before]};
    spokes_[count_++] = {
        corner,
        triangle.vertices[k],
        ends,
        {triangle.vertices[after], triangle.vertices[before]},
        {Widen(mesh_.positions[ends[0]]) - origin, Widen(mesh_.positions[ends[1]]) - origin}};
  }
  return count_ > 0;
}

bool Fan::StartQuadric() {
  Quadric quadric;
  bool is_open = false;
  for (const Spoke& spoke : Spokes()) {
    const Vector normal = spoke.Normal();
    const double area = Length(normal);
    if (area > 0) quadric.AddPlane(normal, 1 / area);
    for (std::size_t side = 0; side < 2; ++side) {
      const Spoke* across = nullptr;
      for (const Spoke& other : Spokes()) across = other.ends[1 - side] == spoke.ends[side] ? &other : across;
      is_open = is_open || across == nullptr;
      const bool is_seamless =
          across != nullptr && mesh_.paints[across->hub_vertex] == mesh_.paints[spoke.hub_vertex] &&
          mesh_.paints[across->end_vertices[1 - side]] == mesh_.paints[spoke.end_vertices[side]];
      if (is_seamless || area == 0) continue;
      quadric.AddPlane(Cross(spoke.edges[side], normal * (1 / area)),
                       across == nullptr ? kOpenEdgeWeight : kSeamWeight);
    }
  }
  mesh_.points[hub_].quadric = quadric;
  return is_open;
}

Heir Fan::HeirOf(const Spoke& spoke, std::uint32_t target) const {
  // The triangles on the collapsing edge show which of the target's vertices continues which of the hub's.
  const std::uint32_t paint = mesh_.paints[spoke.hub_vertex];
  Heir heir{spoke.hub_vertex, paint};
  for (const Spoke& other : Spokes()) {
    if (!other.Has(target)) continue;
    const std::uint32_t at_target = other.end_vertices[other.SideOf(target)];
    if (other.hub_vertex == spoke.hub_vertex) return {at_target, mesh_.paints[at_target]};
    if (mesh_.paints[other.hub_vertex] == paint) heir.paint = mesh_.paints[at_target];
  }
  return heir;
}

std::size_t Fan::Collapse(std::uint32_t target, double drift) {
  for (std::size_t i = 0; i < count_; ++i) {
    const bool is_like_last = i > 0 && spokes_[i].hub_vertex == spokes_[i - 1].hub_vertex;
    heirs_[i] = is_like_last ? heirs_[i - 1] : HeirOf(spokes_[i], target);
  }
  WorkingPoint& kept = mesh_.points[target];
  std::size_t removed = 0;
  for (std::size_t i = 0; i < count_; ++i) {
    const Spoke& spoke = spokes_[i];
    WorkingTriangle& triangle = mesh_.triangles[spoke.corner / 4];
    if (spoke.Has(target)) {
      triangle.Remove();
      ++removed;
      continue;
    }
    const std::uint32_t k = spoke.corner % 4;
    triangle.points[k] = target;
    triangle.vertices[k] = heirs_[i].vertex;
    triangle.next[k] = std::exchange(kept.first_corner, spoke.corner);
    mesh_.paints[heirs_[i].vertex] = heirs_[i].paint;
  }
  kept.quadric.Absorb(mesh_.points[hub_].quadric,
                      Widen(mesh_.positions[target]) - Widen(mesh_.positions[hub_]));
  kept.drift = std::max(kept.drift, static_cast<float>(drift));
  mesh_.points[hub_].first_corner = kNoIndex;
  mesh_.successors[hub_] = target;
  return removed;
}

}  // namespace galley::mesh
