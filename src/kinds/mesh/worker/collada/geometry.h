// Reads the meshes of a Collada file. Each is read once, however many nodes have it.
#pragma once

#include <map>

#include "kinds/mesh/import/polygon_mesh.h"
#include "kinds/mesh/worker/collada/sources.h"

namespace galley::mesh::collada {

/// How a material may name one of a primitive's sets of UVs.
struct UvSetName {
  std::uint32_t set = 0;
  std::string_view source;  ///< The link to its source, with "#".
};

/// The triangles of one element such as `triangles` or `polylist`.
struct Primitive {
  std::string_view material_symbol;
  std::vector<UvSetName> uv_sets;
  PolygonSurface made;

  /// For morph targets, which give a normal for each corner of the same faces.
  std::vector<std::uint32_t> corner_points;
  std::vector<Float3> corner_normals;
};

struct Geometry {
  std::vector<Float3> points;
  std::vector<Primitive> primitives;
};

class Geometries {
 public:
  explicit Geometries(Document& document) : document_(document) {}

  /// Takes a `geometry` element. The result lasts as long as this object.
  Result<const Geometry*> Get(Element geometry);

 private:
  Document& document_;
  std::map<Element, Geometry> known_;
};

}  // namespace galley::mesh::collada
