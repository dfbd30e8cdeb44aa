// The triangles around one point, and the collapse of that point onto a neighbour.
#pragma once

#include "kinds/mesh/simplify/working_mesh.h"

namespace galley::mesh {

/// One triangle of a fan. Its corners are the hub, `ends[0]` and `ends[1]`, in that order.
struct Spoke {
  std::uint32_t corner = 0;  ///< At the hub.
  std::uint32_t hub_vertex = 0;
  std::array<std::uint32_t, 2> ends{};
  std::array<std::uint32_t, 2> end_vertices{};
  std::array<Vector, 2> edges;  ///< From the hub to each end.

  bool Has(std::uint32_t point) const { return ends[0] == point || ends[1] == point; }
  std::size_t SideOf(std::uint32_t point) const { return ends[0] == point ? 0 : 1; }
  Vector Normal() const { return Cross(edges[0], edges[1]); }
};

/// What a corner at the hub becomes when the hub collapses.
struct Heir {
  std::uint32_t vertex = 0;  ///< The corner's own, if the target has none on its side of a seam.
  std::uint32_t paint = 0;   ///< Likewise.
};

/// A fan is made once and used for one hub after another. It changes only its hub, the hub's neighbours, and
/// the triangles and vertices at the hub. So threads may work on fans that share none of these.
class Fan {
 public:
  /// A point with more triangles than this stays until its neighbours have collapsed onto each other.
  static constexpr std::size_t kMostSpokes = 48;

  explicit Fan(WorkingMesh& mesh) : mesh_(mesh) {}

  /// Makes `hub` the fan's hub. Returns false if it has no triangles, or too many.
  bool Gather(std::uint32_t hub);

  const WorkingMesh& Mesh() const { return mesh_; }
  std::uint32_t Hub() const { return hub_; }
  std::span<const Spoke> Spokes() const { return {spokes_.data(), count_}; }

  /// Gives the hub its first quadric: the planes of its triangles, and planes that stand upright on open
  /// edges and on seams in the paint. Returns whether the hub is on an open edge.
  bool StartQuadric();

  Heir HeirOf(const Spoke& spoke, std::uint32_t target) const;

  /// Moves the hub onto `target`, and returns how many triangles that removes.
  std::size_t Collapse(std::uint32_t target, double drift);

 private:
  WorkingMesh& mesh_;
  std::uint32_t hub_ = 0;
  std::size_t count_ = 0;
  std::array<Spoke, kMostSpokes> spokes_;
  std::array<Heir, kMostSpokes> heirs_;
};

}  // namespace galley::mesh
