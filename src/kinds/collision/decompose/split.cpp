#include "kinds/collision/decompose/cluster.h"
#include "kinds/collision/decompose/cut.h"

namespace galley::collision {
namespace {

/// Cuts are tried on about this many of a cluster's fragments, so that a dense mesh takes little longer.
constexpr std::size_t kTrialFragments = 400;
constexpr std::size_t kTrialSamples = 160;
constexpr std::size_t kClusterSamples = 2000;
constexpr double kNoScore = std::numeric_limits<double>::infinity();

/// Neighbouring fragments mostly share corners, and a hull is found sooner with fewer repeats.
void AddCorners(std::span<const Vector> corners, std::vector<Vector>& points) {
  for (const Vector corner : corners) {
    const auto recent = points.end() - std::min<std::ptrdiff_t>(std::ssize(points), 6);
    if (std::find(recent, points.end(), corner) == points.end()) points.push_back(corner);
  }
}

struct OpenCluster {
  Cluster cluster;
  std::vector<Fragment> fragments;  ///< None once the cluster is not to be cut again.
};

/// Fragments from all over a cluster, the large ones among them, and the area that each stands for.
struct Trial {
  std::vector<Fragment> fragments;
  std::vector<double> areas;

  explicit Trial(const OpenCluster& open) {
    const double step = open.fragments.size() > kTrialFragments ? AreaOf(open.cluster) / kTrialFragments : 0;
    double owed = step / 2;
    for (const Fragment& fragment : open.fragments) {
      const double area = AreaOf(fragment.Corners());
      if (area < step) {
        owed += area;
        if (owed < step) continue;
        owed -= step;
      }
      fragments.push_back(fragment);
      areas.push_back(std::max(area, step));
    }
  }
};

class Splitter {
 public:
  Splitter(const Cutter& cutter, const Judge& judge, JobContext& context)
      : cutter_(cutter), judge_(judge), context_(context) {}

  OpenCluster Open(std::vector<Fragment> fragments) const {
    OpenCluster open;
    std::vector<Vector> points;
    points.reserve(3 * fragments.size());
    for (const Fragment& fragment : fragments) {
      const Triangle corners = fragment.Corners();
      AddCorners(corners, points);
      open.cluster.surface_areas[fragment.surface] += AreaOf(corners);
    }
    open.cluster.points = judge_.Outline(points);
    open.cluster.misfit = judge_.Measure(open.cluster.points, AreaOf(open.cluster), kClusterSamples);
    if (!judge_.IsCloseEnough(open.cluster.misfit)) open.fragments = std::move(fragments);
    return open;
  }

  /// Returns nothing if no cut leaves something on both sides.
  std::optional<std::array<OpenCluster, 2>> Split(const OpenCluster& open) const {
    const Trial trial(open);
    const std::vector<Cut> cuts = cutter_.Propose(trial.fragments, trial.areas);
    std::vector<double> scores(cuts.size(), kNoScore);
    context_.ParallelFor(cuts.size(), [&](std::size_t i) { scores[i] = Score(cuts[i], trial); });
    const auto best = std::ranges::min_element(scores);
    if (best == scores.end() || *best == kNoScore) return std::nullopt;
    auto sides = cutter_.Apply(cuts[static_cast<std::size_t>(best - scores.begin())], open.fragments);
    std::array<OpenCluster, 2> halves;
    context_.ParallelFor(2, [&](std::size_t i) { halves[i] = Open(std::move(sides[i])); });
    return halves;
  }

 private:
  /// Lower is better. The plain sum of the two costs would not do, since no single cut opens a window: one
  /// side or the other still closes it. As in the growing of a decision tree, a sum of geometric means also
  /// rewards a cut that sets much of the mesh apart from the air, such as one along the window's edge.
  double Score(const Cut& cut, const Trial& trial) const {
    std::array<std::vector<Vector>, 2> points;
    std::array<double, 2> areas{};
    for (std::vector<Vector>& side : points) side.reserve(3 * trial.fragments.size());
    for (std::size_t i = 0; i < trial.fragments.size(); ++i) {
      const std::array<Remnant, 2> remnants = cutter_.Apply(cut, trial.fragments[i]);
      const bool is_cut = remnants[0].count > 0 && remnants[1].count > 0;
      const double back = is_cut ? remnants[0].Area() : remnants[1].count == 0 ? 1 : 0;
      const double front = is_cut ? remnants[1].Area() : 1 - back;
      if (back + front == 0) continue;
      areas[0] += trial.areas[i] * back / (back + front);
      areas[1] += trial.areas[i] * front / (back + front);
      for (std::size_t side = 0; side < 2; ++side) AddCorners(remnants[side].Corners(), points[side]);
    }
    if (areas[0] == 0 || areas[1] == 0) return kNoScore;
    double score = 0;
    for (std::size_t side = 0; side < 2; ++side)
      score += std::sqrt(areas[side] * judge_.Measure(points[side], areas[side], kTrialSamples).cost);
    return score;
  }

  const Cutter& cutter_;
  const Judge& judge_;
  JobContext& context_;
};

}  // namespace

std::vector<Cluster> SplitIntoClusters(const TriangleMesh& mesh, const Judge& judge, std::size_t most,
                                       JobContext& context) {
  const Islands islands = Islands::Of(mesh, Joined::kByVertex);
  std::vector<Fragment> fragments(mesh.TriangleCount());
  for (std::size_t i = 0; i < fragments.size(); ++i) {
    const Triangle corners = mesh.At(i);
    fragments[i] = {{Narrow(corners[0]), Narrow(corners[1]), Narrow(corners[2])},
                    islands.of_triangle[i],
                    mesh.surfaces[i]};
  }
  const Cutter cutter(mesh, islands, judge.Spacing() / 100);
  const Splitter splitter(cutter, judge, context);
  std::vector<OpenCluster> open;
  open.push_back(splitter.Open(std::move(fragments)));
  while (open.size() < most && !context.IsCancelled()) {
    OpenCluster& worst = *std::ranges::max_element(open, {}, [](const OpenCluster& each) {
      return each.fragments.empty() ? -1 : each.cluster.misfit.cost;
    });
    if (worst.fragments.empty()) break;
    std::optional<std::array<OpenCluster, 2>> halves = splitter.Split(worst);
    worst.fragments = {};
    if (!halves) continue;
    worst = std::move(halves->front());
    open.push_back(std::move(halves->back()));
  }
  std::vector<Cluster> clusters(open.size());
  std::ranges::transform(open, clusters.begin(), [](OpenCluster& each) { return std::move(each.cluster); });
  return clusters;
}

}  // namespace galley::collision
