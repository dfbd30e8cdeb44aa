// Makes coarser and coarser levels of some surfaces. working_mesh.h tells how a mesh is held, pricing.h what
// a step costs, reducer.h in what order steps are taken, and straying.h how the result is measured.
#pragma once

#include "kinds/mesh/simplify/reducer.h"
#include "kinds/mesh/simplify/straying.h"

namespace galley::mesh {

class Simplifier {
 public:
  /// `surfaces` and `layout` must outlive it. `mesh` gives the joints and morph targets.
  Simplifier(std::span<const PackedSurface> surfaces, const CanonicalMesh& mesh, const VertexLayout& layout,
             bool locks_borders, const Threads& threads);

  /// Goes on to about `triangles`, or as far as it can while it expects to keep within `error` metres.
  /// Returns how many triangles are left.
  std::size_t Reduce(std::size_t triangles, double error);

  /// Returns the present level, whose error is measured. A surface that has no triangle left is not in it.
  Level Present();

  /// Returns an error, in metres, that `Present` would not be below. It measures nothing.
  double LeastError() const;

 private:
  PackedSurface Extract(std::size_t index) const;

  std::span<const PackedSurface> surfaces_;
  const VertexLayout& layout_;
  Threads threads_;
  WorkingMesh mesh_;
  std::optional<Reducer> reducer_;
  std::optional<StrayGauge> gauge_;
  std::vector<std::uint32_t> live_;  ///< The triangles that are left, in order.
  double error_ = 0;                 ///< In the working mesh's lengths.
};

/// Returns the least float that is no less than `error`.
float ErrorAsFloat(double error);

}  // namespace galley::mesh
