#include <set>
#include <utility>

#include "kinds/collision/decompose/cluster.h"

namespace galley::collision {
namespace {

/// Each cluster is tried with this many of those nearest to it.
constexpr std::size_t kMergePartners = 8;
constexpr std::size_t kMergeSamples = 500;

struct Merge {
  std::size_t first = 0;
  std::size_t second = 0;
  Misfit misfit;
  double loss = 0;  ///< How much the cost of all clusters grows.
};

/// A cluster keeps its index. One that has been merged is left empty, and the result is added at the end.
class Merger {
 public:
  Merger(std::vector<Cluster> clusters, const Judge& judge, JobContext& context)
      : judge_(judge), context_(context) {
    for (Cluster& cluster : clusters) Add(std::move(cluster));
  }

  std::vector<Cluster> Run(std::size_t most) {
    for (std::size_t left = clusters_.size(); left > 1 && !context_.IsCancelled(); --left) {
      TryNewPairs();
      const auto is_free = [&](const Merge& merge) {
        return judge_.IsCloseEnough(merge.misfit) || merge.loss <= 0;
      };
      const Merge best = std::ranges::min(
          merges_, {}, [&](const Merge& merge) { return std::pair(!is_free(merge), merge.loss); });
      if (left <= most && !is_free(best)) break;
      Apply(best);
    }
    std::erase_if(clusters_, [](const Cluster& cluster) { return cluster.points.empty(); });
    return std::move(clusters_);
  }

 private:
  void Add(Cluster cluster) {
    Box& box = boxes_.emplace_back();
    for (const Vector point : cluster.points) box.Include(Narrow(point));
    clusters_.push_back(std::move(cluster));
  }

  /// Mostly the gap between the boxes. Of those that touch, the ones that reach least beyond each other win.
  double Remoteness(std::size_t a, std::size_t b) const {
    double gap = 0;
    std::array<double, 2> growth{};
    for (std::size_t i = 0; i < 3; ++i) {
      const double below = double{boxes_[a].min[i]} - boxes_[b].min[i];
      const double above = double{boxes_[b].max[i]} - boxes_[a].max[i];
      gap += std::max(
          {double{boxes_[a].min[i]} - boxes_[b].max[i], double{boxes_[b].min[i]} - boxes_[a].max[i], 0.0});
      growth[0] += std::max(below, 0.0) + std::max(above, 0.0);
      growth[1] += std::max(-below, 0.0) + std::max(-above, 0.0);
    }
    return gap + std::min(growth[0], growth[1]) / 16;
  }

  std::vector<Vector> PointsOf(const Merge& merge) const {
    std::vector<Vector> points = clusters_[merge.first].points;
    points.insert(points.end(), clusters_[merge.second].points.begin(), clusters_[merge.second].points.end());
    return points;
  }

  /// Weighs the merges of each cluster that has been added since the last call.
  void TryNewPairs() {
    std::set<std::pair<std::size_t, std::size_t>> pairs;
    for (; tried_ < clusters_.size(); ++tried_) {
      std::vector<std::pair<double, std::size_t>> others;
      for (std::size_t other = 0; other < clusters_.size(); ++other) {
        if (other != tried_ && !clusters_[other].points.empty())
          others.emplace_back(Remoteness(tried_, other), other);
      }
      std::ranges::sort(others);
      others.resize(std::min(others.size(), kMergePartners));
      for (const auto& [remoteness, other] : others) pairs.insert(std::minmax(tried_, other));
    }
    // A pair stays in the running when one of its clusters grows.
    for (const std::size_t other : std::exchange(orphans_, {})) pairs.emplace(other, clusters_.size() - 1);
    const std::size_t known = merges_.size();
    merges_.reserve(known + pairs.size());
    for (const auto& [first, second] : pairs) merges_.push_back({first, second});
    context_.ParallelFor(pairs.size(), [&](std::size_t i) {
      Merge& merge = merges_[known + i];
      const Cluster& first = clusters_[merge.first];
      const Cluster& second = clusters_[merge.second];
      merge.misfit = judge_.Measure(PointsOf(merge), AreaOf(first) + AreaOf(second), kMergeSamples);
      merge.loss = merge.misfit.cost - first.misfit.cost - second.misfit.cost;
    });
  }

  void Apply(const Merge& merge) {
    Cluster merged{judge_.Outline(PointsOf(merge)), {}, merge.misfit};
    for (const std::size_t index : {merge.first, merge.second}) {
      for (const auto& [surface, area] : clusters_[index].surface_areas)
        merged.surface_areas[surface] += area;
      clusters_[index] = {};
    }
    std::erase_if(merges_, [&](const Merge& other) {
      const bool has_first = !clusters_[other.first].points.empty();
      const bool has_second = !clusters_[other.second].points.empty();
      if (has_first != has_second) orphans_.push_back(has_first ? other.first : other.second);
      return !has_first || !has_second;
    });
    Add(std::move(merged));
  }

  const Judge& judge_;
  JobContext& context_;
  std::vector<Cluster> clusters_;
  std::vector<Box> boxes_;
  std::vector<Merge> merges_;
  std::vector<std::size_t> orphans_;  ///< The clusters that were paired with one of the last two merged.
  std::size_t tried_ = 0;             ///< The clusters before this one have been paired.
};

}  // namespace

std::vector<Cluster> MergeClusters(std::vector<Cluster> clusters, const Judge& judge, std::size_t most,
                                   JobContext& context) {
  return Merger(std::move(clusters), judge, context).Run(most);
}

}  // namespace galley::collision
