// Blend shapes. A channel is the artist's slider, from 0 to 100. It has one shape, or several that it passes
// through on the way, and each of those is a morph target.
#pragma once

#include "kinds/mesh/fbx/take.h"
#include "kinds/mesh/import/polygon_mesh.h"

namespace galley::mesh::fbx {

struct Shape {
  std::string name;
  KeyedProperty slider;
  double rest_percent = 0;

  /// Where the slider shows each of the channel's shapes in full, rising. One of them is 0, for no shape.
  std::vector<double> stops;
  std::size_t stop = 1;  ///< The index of this shape's own stop.

  /// What the shape adds to one point of the mesh.
  struct Offset {
    std::uint32_t point = 0;
    Float3 position{};
    Float3 normal{};
  };
  std::vector<Offset> offsets;

  float WeightAt(double percent) const;
};

/// `mesh` is the object that holds the vertices.
Result<std::vector<Shape>> ReadShapes(const Object& mesh, const Document& document);

/// Finds the vertices of a surface that stand at a point of its mesh.
class VerticesByPoint {
 public:
  explicit VerticesByPoint(const PolygonSurface& surface);

  std::span<const std::uint32_t> At(std::uint32_t point) const;

 private:
  std::uint32_t first_point_ = 0;
  std::vector<std::uint32_t>
      starts_;  ///< For each point from the first on, and one more: an index into `vertices_`.
  std::vector<std::uint32_t> vertices_;
};

/// Returns the deltas of the surface's vertices. They are empty if the shape does not touch the surface.
MorphDeltas DeltasOf(const Shape& shape, const Surface& surface, const VerticesByPoint& vertices);

}  // namespace galley::mesh::fbx
