// Decides which points collapse, and when.
//
// Each point has a cost, which starts as a quick estimate that is never too high. A round takes the cheapest
// few points, and prices each in full: it collapses if it is still among the cheapest, and otherwise keeps
// its true cost for a later round. That is near to what a priority queue would do.
//
// A round divides the points into cells by their numbers, which follow their places. Cells run side by side,
// and each collapses only points whose neighbours are all its own. The rest then go one at a time. Cells do
// not depend on the number of threads, so neither does the result.
#pragma once

#include "kinds/mesh/simplify/pieces.h"

namespace galley::mesh {

class Fan;

class Reducer {
 public:
  Reducer(WorkingMesh& mesh, bool locks_borders, const Threads& threads);

  /// Simplifies the mesh to about `triangles`, or as far as it can at a cost of `most` for each step.
  void Reduce(std::size_t triangles, float most);

  /// Returns the highest cost of any step so far.
  float Cost() const { return cost_; }

 private:
  struct Tally;

  void Estimate();
  std::uint64_t RankOf(std::uint32_t point) const;
  std::uint64_t LastRankOfRound(std::size_t surplus, float most) const;
  void TryPoint(Fan& fan, float most, Tally& tally);

  /// Returns false if there was nothing to try.
  bool RunRound(std::size_t triangles, float most);

  WorkingMesh& mesh_;
  Threads threads_;
  std::optional<Pieces> pieces_;
  std::vector<float> costs_;            ///< For each point.
  std::vector<std::uint32_t> movable_;  ///< The points that could collapse at the last estimate, in order.
  std::size_t live_ = 0;                ///< The number of triangles.
  std::size_t live_at_estimate_ = 0;
  float cost_ = 0;
};

}  // namespace galley::mesh
