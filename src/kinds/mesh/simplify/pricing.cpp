#include "kinds/mesh/simplify/pricing.h"

#include "geometry/triangle_tree.h"

namespace galley::mesh {
namespace {

/// Each collapse costs this share of its length, so that a flat area thins out evenly.
constexpr double kLengthWeight = 0.002;

/// The share of a hub's drift that adds to its distance. The two seldom point the same way.
constexpr double kDriftCarried = 0.5;

/// A collapse that turns a triangle further than this cosine folds the surface, and costs by its length.
constexpr double kFoldCosine = 0.2;
constexpr double kFoldWeight = 1.5;

// A texture that slides counts by this share of how far it slides. A change of normal or colour counts by
// its size, times this share of the triangle's width.
constexpr double kSlideWeight = 0.3;
constexpr double kNormalWeight = 0.15;
constexpr double kColorWeight = 0.5;

constexpr std::size_t kMostTargetsTried = 8;
constexpr double kEndless = std::numeric_limits<double>::infinity();

constexpr double Squared(double value) {
  return value * value;
}

float CostFromSquare(double squared) {
  return squared < 1e60 ? static_cast<float>(std::sqrt(squared)) : kNever;
}

struct Target {
  std::uint32_t point;
  double squared_estimate;
};

/// Calls `visit` with each neighbour of the hub, and its squared cost by the quadric.
void VisitTargets(const Fan& fan, const auto& visit) {
  const Quadric& quadric = fan.Mesh().points[fan.Hub()].quadric;
  const double per_weight = quadric.weight > 0 ? 1.0 / quadric.weight : 0;
  const auto offer = [&](std::uint32_t point, Vector move) {
    visit(Target{point, quadric.SumAt(move) * per_weight + Squared(kLengthWeight) * Dot(move, move)});
  };
  std::uint32_t unpaired = 0;
  for (const Spoke& spoke : fan.Spokes()) {
    offer(spoke.ends[0], spoke.edges[0]);
    unpaired ^= spoke.ends[0] ^ spoke.ends[1];
  }
  if (unpaired == 0) return;
  for (const Spoke& spoke : fan.Spokes()) {
    if (std::ranges::none_of(fan.Spokes(),
                             [&](const Spoke& other) { return other.ends[0] == spoke.ends[1]; }))
      offer(spoke.ends[1], spoke.edges[1]);
  }
}

/// Works out the cost of moving a fan's hub onto one target.
class CollapsePricer {
 public:
  CollapsePricer(const Fan& fan, Target target)
      : fan_(fan),
        mesh_(fan.Mesh()),
        target_(target),
        move_(Widen(mesh_.positions[target.point]) - Widen(mesh_.positions[fan.Hub()])) {}

  /// It may give up on a collapse that costs more than `to_beat`.
  Offer Price(double to_beat) {
    for (const Spoke& spoke : fan_.Spokes()) {
      if (!spoke.Has(target_.point)) AddStretched(spoke);
    }
    if (squared_harm_ > Squared(to_beat)) return {};
    for (const Spoke& spoke : fan_.Spokes()) {
      if (spoke.Has(target_.point)) AddRemoved(spoke);
    }
    const double before = mesh_.points[fan_.Hub()].drift;
    const double drift = std::max({std::sqrt(squared_distance_) + kDriftCarried * before, before, lost_});
    const double shape = std::max(target_.squared_estimate, Squared(drift));
    return {CostFromSquare(shape + squared_harm_ + SquaredAttributeCost()), target_.point, drift};
  }

 private:
  void Harm(double squared) { squared_harm_ = std::max(squared_harm_, squared); }

  /// Whether a triangle at `point` that the collapse leaves as it is passes `test`.
  bool HasOtherTriangle(std::uint32_t point, const auto& test) const {
    // The limit keeps a point with very many triangles from taking quadratic time.
    int left = 256;
    bool has = false;
    mesh_.VisitTrianglesAt(point, [&](const WorkingTriangle& triangle) {
      has = !triangle.Has(fan_.Hub()) && test(triangle);
      return !has && --left > 0;
    });
    return has;
  }

  bool HasOtherTriangle(std::uint32_t point) const {
    return HasOtherTriangle(point, [](const WorkingTriangle& /*triangle*/) { return true; });
  }

  bool HasEdgeToTarget(std::uint32_t point) const {
    return HasOtherTriangle(point, [&](const WorkingTriangle& each) { return each.Has(target_.point); });
  }

  /// Takes account of a triangle whose corner moves from the hub to the target.
  void AddStretched(const Spoke& spoke) {
    const Vector before = spoke.Normal();
    const Vector after = Cross(spoke.edges[0] - move_, spoke.edges[1] - move_);
    const double agreement = Dot(before, after);
    const double sizes = Dot(before, before) * Dot(after, after);
    if (agreement * std::abs(agreement) <= Squared(kFoldCosine) * sizes && before != Vector{})
      Harm(Squared(kFoldWeight) * Dot(move_, move_));

    const double squared = SquaredDistanceTo({move_, spoke.edges[0], spoke.edges[1]}, {}, squared_distance_);
    if (squared < squared_distance_) {
      squared_distance_ = squared;
      nearest_ = &spoke;
    }

    if (std::exchange(last_vertex_, spoke.hub_vertex) != spoke.hub_vertex) {
      const Heir heir = fan_.HeirOf(spoke, target_.point);
      keeps_normal_ = heir.vertex == spoke.hub_vertex;
      if (heir.paint == mesh_.paints[spoke.hub_vertex]) AddDraggedPaint(spoke);
    }
    if (keeps_normal_ && sizes > 0)
      Harm(Squared(kNormalWeight) * Length(after) * (1 - Squared(agreement) / sizes));
    if (mesh_.points[target_.point].is_locked) GuardLockedEdges(spoke);
  }

  /// Takes account of a corner that has to take its UVs and colour along, since the target has none on its
  /// side of a seam. It may not leave its surface's own vertices, which keeps it within that surface's bounds
  /// and morph targets.
  void AddDraggedPaint(const Spoke& spoke) {
    const bool stays = mesh_.VertexAt(target_.point, mesh_.SurfaceOf(spoke.hub_vertex)) != kNoIndex;
    Harm(stays ? Squared(kSlideWeight) * Dot(move_, move_) : kEndless);
  }

  /// A triangle may not come to lie on an edge between locked points that is there already, which would
  /// close that edge if it is open.
  void GuardLockedEdges(const Spoke& spoke) {
    for (const std::uint32_t end : spoke.ends) {
      const auto is_replaced = [&](const Spoke& other) { return other.Has(end) && other.Has(target_.point); };
      if (mesh_.points[end].is_locked && std::ranges::none_of(fan_.Spokes(), is_replaced) &&
          HasEdgeToTarget(end))
        Harm(kEndless);
    }
  }

  /// Takes account of a triangle on the collapsing edge. As a rule its neighbours close over it. Where they
  /// do not, an edge or a whole corner of the mesh is lost.
  void AddRemoved(const Spoke& spoke) {
    const std::size_t side = 1 - spoke.SideOf(target_.point);
    const std::uint32_t third = spoke.ends[side];
    const auto closes_over = [&](const Spoke& other) {
      return other.Has(third) && !other.Has(target_.point);
    };
    if (std::ranges::any_of(fan_.Spokes(), closes_over)) return;
    if (HasEdgeToTarget(third)) {
      squared_distance_ = std::min(squared_distance_, SquaredDistanceToEdge(move_, spoke.edges[side]));
      return;
    }
    const bool third_stays = HasOtherTriangle(third);
    const bool target_stays = nearest_ != nullptr || HasOtherTriangle(target_.point);
    const WorkingPoint& target = mesh_.points[target_.point];
    if ((!third_stays && !target_stays) || (target.is_locked && mesh_.points[third].is_locked))
      return Harm(kEndless);
    const double length = Length(spoke.edges[side] - move_);
    const double carried = std::max(mesh_.points[third].drift, target.drift);
    lost_ = std::max(lost_, carried + (third_stays && target_stays ? length / 2 : length));
    const Vector left = target_stays ? move_ : spoke.edges[side];
    squared_distance_ = std::min(squared_distance_, Dot(left, left));
  }

  /// Compares the hub's attributes with those that the nearest new triangle has at the hub.
  double SquaredAttributeCost() const {
    if (nearest_ == nullptr) return 0;
    const Spoke& spoke = *nearest_;
    const Vector shares = NearestShares({move_, spoke.edges[0], spoke.edges[1]}, {});
    const auto change = [&](const auto& values, std::uint32_t hub,
                            const std::array<std::uint32_t, 3>& corners) {
      double sum = 0;
      for (std::size_t i = 0; !values.empty() && i < values[hub].size(); ++i) {
        sum += Squared(shares.x * values[corners[0]][i] + shares.y * values[corners[1]][i] +
                       shares.z * values[corners[2]][i] - values[hub][i]);
      }
      return sum;
    };
    const Heir heir = fan_.HeirOf(spoke, target_.point);
    const std::uint32_t paint = mesh_.paints[spoke.hub_vertex];
    const std::array paints = {heir.paint, mesh_.paints[spoke.end_vertices[0]],
                               mesh_.paints[spoke.end_vertices[1]]};
    const double area = Length(spoke.Normal());

    double sum = change(mesh_.motions, fan_.Hub(), {target_.point, spoke.ends[0], spoke.ends[1]});
    sum +=
        Squared(kNormalWeight) * area *
        change(mesh_.normals, spoke.hub_vertex, {heir.vertex, spoke.end_vertices[0], spoke.end_vertices[1]});
    sum += Squared(kColorWeight) * area * change(mesh_.colors, paint, paints);
    for (const std::vector<Float2>& uvs : mesh_.uvs) {
      const double slide = change(uvs, paint, paints);
      if (slide == 0) continue;
      // The old triangle tells how long a unit of UV is. No texture slides further than the hub moves.
      const auto edge = [&](std::uint32_t end) {
        return Vector{double{uvs[end][0]} - uvs[paint][0], double{uvs[end][1]} - uvs[paint][1]};
      };
      const double uv_area = std::abs(Cross(edge(paints[1]), edge(paints[2])).z);
      const double most = Dot(move_, move_);
      sum += Squared(kSlideWeight) * (slide * area < most * uv_area ? slide * area / uv_area : most);
    }
    return sum;
  }

  const Fan& fan_;
  const WorkingMesh& mesh_;
  Target target_;
  Vector move_;

  double squared_distance_ = kEndless;  ///< From the hub to what is left.
  const Spoke* nearest_ = nullptr;      ///< Among the stretched triangles.
  double lost_ = 0;                     ///< How far any lost edge lies from what is left.
  double squared_harm_ = 0;             ///< The worst that folds and seams cost.
  std::uint32_t last_vertex_ = kNoIndex;
  bool keeps_normal_ =
      false;  ///< Whether `last_vertex_` has no heir, and so keeps a normal that grows stale.
};

}  // namespace

float LeastCost(const Fan& fan) {
  double least = kEndless;
  VisitTargets(fan, [&](Target target) { least = std::min(least, target.squared_estimate); });
  return std::max(CostFromSquare(least), fan.Mesh().points[fan.Hub()].drift);
}

Offer BestOffer(const Fan& fan, float most, Search search) {
  std::array<Target, 2 * Fan::kMostSpokes> targets;  // NOLINT(*-member-init): only `count` of them are read.
  std::size_t count = 0;
  VisitTargets(fan, [&](Target target) { targets[count++] = target; });
  Offer best;
  for (std::size_t tried = 0; tried < kMostTargetsTried && count > 0; ++tried) {
    Target* next =
        std::ranges::min_element(targets.data(), targets.data() + count, {}, &Target::squared_estimate);
    const float estimate = CostFromSquare(next->squared_estimate);
    if (estimate >= best.cost) break;
    if (estimate > most) return {estimate};
    const Offer offer = CollapsePricer(fan, *next).Price(best.cost);
    if (offer.cost < best.cost) best = offer;
    if (search == Search::kFirstThatFits && best.cost <= most) break;
    *next = targets[--count];
  }
  return best;
}

}  // namespace galley::mesh
