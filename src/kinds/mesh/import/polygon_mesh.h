// Polygons as modelling tools store them, and how they become surfaces.
//
// FBX, OBJ, PLY and Collada all describe a mesh as points, faces that list points, and attributes with
// indices of their own. A *corner* is one point of one face. A surface needs triangles, and one index for all
// the attributes of a vertex.
#pragma once

#include <span>

#include "galley/job.h"
#include "kinds/mesh/canonical.h"
#include "kinds/mesh/import/triangulate.h"

namespace galley::mesh {

/// Says what an attribute has one entry for.
enum class AttributeDomain : std::uint8_t { kCorner, kPoint, kFace, kMesh };

/// As an attribute's index, this gives a value of zeros, or white for a colour.
inline constexpr std::uint32_t kNoValue = 0xffffffff;

/// A corner, with everything that an attribute's domain can go by.
struct CornerPlace {
  std::uint32_t corner = 0;
  std::uint32_t point = 0;
  std::uint32_t face = 0;
};

/// An attribute of a polygon mesh. It is absent if it has no values.
template <typename Value>
struct PolygonAttribute {
  AttributeDomain domain = AttributeDomain::kCorner;
  std::span<const Value> values;

  /// The index into `values` for each entry of the domain. With no indices, entry `i` takes value `i`.
  std::span<const std::uint32_t> indices;

  std::uint32_t EntryAt(const CornerPlace& place) const {
    if (domain == AttributeDomain::kCorner) return place.corner;
    return domain == AttributeDomain::kPoint  ? place.point
           : domain == AttributeDomain::kFace ? place.face
                                              : 0;
  }

  /// Returns the index into `values` for a corner. `indices` must be long enough.
  std::uint32_t IndexAt(const CornerPlace& place) const {
    return indices.empty() ? EntryAt(place) : indices[EntryAt(place)];
  }

  /// Returns a corner's value, or null if either array is too short to have one.
  const Value* Find(const CornerPlace& place) const {
    if (!indices.empty() && EntryAt(place) >= indices.size()) return nullptr;
    return IndexAt(place) < values.size() ? &values[IndexAt(place)] : nullptr;
  }
};

/// A view of arrays that a reader owns. Several meshes may share `points` and the attributes' values, as the
/// objects of an OBJ file do: the work is in proportion to the range of points that the corners use.
struct PolygonMesh {
  std::span<const Float3> points;
  std::span<const std::uint32_t> corners;    ///< The point of each corner, face after face.
  std::span<const std::uint32_t> face_ends;  ///< For each face, the index of the corner after its last.

  /// Any number for each face. Faces with the same number make one surface. With none, every face has 0.
  std::span<const std::uint32_t> face_materials;

  PolygonAttribute<Float3> normals;
  PolygonAttribute<Float4> tangents;
  std::array<PolygonAttribute<Float2>, 2> uvs;  ///< Their origin is already at the top left.
  PolygonAttribute<Float4> colors;
  QuadCut quad_cut = QuadCut::kFromFirstCorner;

  std::size_t FaceStart(std::size_t face) const { return face == 0 ? 0 : face_ends[face - 1]; }
};

struct PointRange {
  std::uint32_t first = 0;
  std::uint32_t end = 0;
};

/// Returns the range of points that the corners use. Fails if it reaches past the mesh's points.
Result<PointRange> CheckCorners(const PolygonMesh& mesh);

struct PolygonSurface {
  std::uint32_t material = 0;  ///< A number from `PolygonMesh::face_materials`.
  Surface surface;
  std::vector<std::uint32_t> points;  ///< The point that each vertex is at, for skin weights and morphs.
};

struct PolygonSurfaces {
  std::vector<PolygonSurface> surfaces;  ///< In the order in which their materials are first used.
  bool has_points_or_lines = false;      ///< True if a face has fewer than three corners, and is left out.
};

/// Cuts the faces into triangles, and makes one vertex of the corners that share a point and all their
/// values. Fails if an index is out of range or an array is too short, so a reader need not check either.
/// `face_ends` must not fall, and must end at the number of corners.
Result<PolygonSurfaces> BuildSurfaces(const PolygonMesh& mesh, JobContext& context);

}  // namespace galley::mesh
