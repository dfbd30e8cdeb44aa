// The ways in which a decomposition divides a cluster of triangles in two.
#pragma once

#include "kinds/collision/triangle_mesh.h"

namespace galley::collision {

/// A triangle of the mesh, or what cuts have left of one.
struct Fragment {
  std::array<Float3, 3> corners{};
  std::uint32_t island = 0;
  std::uint32_t surface = 0;

  Triangle Corners() const { return {Widen(corners[0]), Widen(corners[1]), Widen(corners[2])}; }
};

struct Cut {
  enum class Kind : std::uint8_t {
    kThrough,  ///< Along the plane, through any triangle in its way.
    kBetween,  ///< Each island goes whole to the side of the plane that its middle is on.
    kIsland,   ///< One island goes to the front, and all else to the back.
  };

  Kind kind = Kind::kThrough;
  Vector normal;
  double offset = 0;
  std::uint32_t island = 0;
};

/// What a cut leaves of a fragment on one side: a convex polygon of 3 or 4 corners, or nothing.
struct Remnant {
  std::array<Vector, 4> corners;
  std::size_t count = 0;

  std::span<const Vector> Corners() const { return std::span(corners).first(count); }
  double Area() const;
};

/// Applies cuts to the fragments of one mesh.
class Cutter {
 public:
  /// A corner that is within `tolerance` of a plane counts as lying in it.
  Cutter(const TriangleMesh& mesh, const Islands& islands, double tolerance);

  /// Returns what lies behind the cut, and what lies in front. A fragment in the plane goes to the side that
  /// is behind its own face, where the solid is.
  std::array<Remnant, 2> Apply(const Cut& cut, const Fragment& fragment) const;
  std::array<std::vector<Fragment>, 2> Apply(const Cut& cut, std::span<const Fragment> fragments) const;

  /// Returns the cuts that are worth trying: across each axis, along the largest flat faces, which is where
  /// the corners of man-made things are, and between islands. `areas` is what each fragment stands for.
  std::vector<Cut> Propose(std::span<const Fragment> fragments, std::span<const double> areas) const;

 private:
  void ProposeAcross(Vector axis, std::span<const Fragment> fragments, std::vector<Cut>& cuts) const;
  void ProposeFaces(std::span<const Fragment> fragments, std::span<const double> areas,
                    std::vector<Cut>& cuts) const;
  void ProposeIslands(std::span<const Fragment> fragments, std::span<const double> areas,
                      std::vector<Cut>& cuts) const;

  std::vector<Vector> island_middles_;
  double tolerance_;
};

}  // namespace galley::collision
