// Each surface is built in two passes. The first goes through its faces, finds each corner's vertex and
// writes the triangles. A vertex is only a note of the first corner that needed it, and the vertices of one
// point are chained together, so no hash table is needed. The second pass copies the attributes of those
// corners.
#include "kinds/mesh/import/polygon_mesh.h"

#include <fmt/core.h>

#include <cassert>
#include <map>

#include "base/try.h"
#include "platform/large_pages.h"

namespace galley::mesh {
namespace {

template <typename Value>
bool HasSameValue(const PolygonAttribute<Value>& attribute, const CornerPlace& a, const CornerPlace& b) {
  if (attribute.values.empty()) return true;
  const std::uint32_t first = attribute.IndexAt(a);
  const std::uint32_t second = attribute.IndexAt(b);
  return first == second ||
         (first != kNoValue && second != kNoValue && attribute.values[first] == attribute.values[second]);
}

template <typename Value>
Status CheckAttribute(const PolygonAttribute<Value>& attribute, std::string_view name,
                      const CornerPlace& counts) {
  if (attribute.values.empty()) return {};
  const std::size_t needed = attribute.domain == AttributeDomain::kMesh ? 1 : attribute.EntryAt(counts);
  const std::size_t given = attribute.indices.empty() ? attribute.values.size() : attribute.indices.size();
  if (given < needed)
    return Invalid(fmt::format("its mesh needs {} {}, and has {}", needed, name, given),
                   "export the model again");
  // Adding one turns kNoValue into zero.
  std::uint32_t end = 0;
  for (const std::uint32_t index : attribute.indices.first(std::min(needed, attribute.indices.size())))
    end = std::max(end, index + 1);
  if (end > attribute.values.size())
    return Invalid(fmt::format("an index into its {} {} is out of range", attribute.values.size(), name),
                   "export the model again");
  return {};
}

Status CheckAttributes(const PolygonMesh& mesh, std::uint32_t points_end) {
  const CornerPlace counts{static_cast<std::uint32_t>(mesh.corners.size()), points_end,
                           static_cast<std::uint32_t>(mesh.face_ends.size())};
  if (!mesh.face_materials.empty() && mesh.face_materials.size() < counts.face)
    return Invalid("some of its faces are missing from its list of materials", "export the model again");
  GALLEY_TRY(CheckAttribute(mesh.normals, "normals", counts));
  GALLEY_TRY(CheckAttribute(mesh.tangents, "tangents", counts));
  for (const PolygonAttribute<Float2>& uvs : mesh.uvs) GALLEY_TRY(CheckAttribute(uvs, "UVs", counts));
  return CheckAttribute(mesh.colors, "colours", counts);
}

/// Consecutive faces of one material.
struct FaceRun {
  std::uint32_t first = 0;
  std::uint32_t end = 0;
};

struct MaterialFaces {
  std::uint32_t material = 0;
  std::vector<FaceRun> runs;
};

std::vector<MaterialFaces> GroupFaces(const PolygonMesh& mesh) {
  const auto count = static_cast<std::uint32_t>(mesh.face_ends.size());
  if (mesh.face_materials.empty()) return {{0, {{0, count}}}};
  std::vector<MaterialFaces> groups;
  std::map<std::uint32_t, std::size_t> group_of;
  for (FaceRun run; run.end < count; run.first = run.end) {
    const std::uint32_t material = mesh.face_materials[run.first];
    while (run.end < count && mesh.face_materials[run.end] == material) ++run.end;
    const auto [group, is_new] = group_of.emplace(material, groups.size());
    if (is_new) groups.push_back({material, {}});
    groups[group->second].runs.push_back(run);
  }
  return groups;
}

class SurfaceMaker {
 public:
  SurfaceMaker(const PolygonMesh& mesh, std::uint32_t first_point, std::uint32_t points_end)
      : mesh_(mesh), first_point_(first_point), newest_vertex_(points_end - first_point, kNoValue) {}

  PolygonSurface Make(const MaterialFaces& faces, JobContext& context) {
    PolygonSurface made{.material = faces.material};
    std::vector<std::uint32_t>& indices = made.surface.indices;
    std::size_t corners = 0;
    std::size_t face_count = 0;
    for (const FaceRun& run : faces.runs) {
      corners += mesh_.FaceStart(run.end) - mesh_.FaceStart(run.first);
      face_count += run.end - run.first;
    }
    // Pages that are reserved and never written cost nothing, and growing would copy.
    vertices_.clear();
    ReserveLarge(vertices_, corners);
    ReserveLarge(indices, 3 * (corners - std::min(corners, 2 * face_count)));
    for (const FaceRun& run : faces.runs) {
      for (std::uint32_t face = run.first; face < run.end; ++face) AddFace(face, indices);
    }
    for (const Vertex& vertex : vertices_) newest_vertex_[vertex.place.point - first_point_] = kNoValue;
    CopyAttributes(made, context);
    return made;
  }

  bool HasPointsOrLines() const { return has_points_or_lines_; }

 private:
  struct Vertex {
    CornerPlace place;
    std::uint32_t older = kNoValue;  ///< The vertex that was made before this one at the same point.
  };

  bool HasSameValues(const CornerPlace& a, const CornerPlace& b) const {
    return HasSameValue(mesh_.normals, a, b) && HasSameValue(mesh_.uvs[0], a, b) &&
           HasSameValue(mesh_.uvs[1], a, b) && HasSameValue(mesh_.colors, a, b) &&
           HasSameValue(mesh_.tangents, a, b);
  }

  std::uint32_t VertexOf(std::uint32_t corner, std::uint32_t face) {
    // The tip of a cone can have thousands of vertices. The cook welds any equal ones that this search
    // misses.
    constexpr int kLongestSearch = 16;
    const CornerPlace place{corner, mesh_.corners[corner], face};
    std::uint32_t& newest = newest_vertex_[place.point - first_point_];
    std::uint32_t known = newest;
    for (int step = 0; known != kNoValue && step < kLongestSearch; ++step, known = vertices_[known].older) {
      if (HasSameValues(vertices_[known].place, place)) return known;
    }
    vertices_.push_back({place, newest});
    return newest = static_cast<std::uint32_t>(vertices_.size() - 1);
  }

  const Float3& PositionOf(std::uint32_t corner) const { return mesh_.points[mesh_.corners[corner]]; }

  void AddFace(std::uint32_t face, std::vector<std::uint32_t>& indices) {
    const auto first = static_cast<std::uint32_t>(mesh_.FaceStart(face));
    assert(first <= mesh_.face_ends[face]);
    const std::uint32_t size = mesh_.face_ends[face] - first;
    if (size < 3) {
      has_points_or_lines_ = true;
    } else if (size == 3) {
      for (std::uint32_t i = 0; i < 3; ++i) indices.push_back(VertexOf(first + i, face));
    } else if (size == 4) {
      std::array<std::uint32_t, 4> quad{};
      for (std::uint32_t i = 0; i < 4; ++i) quad[i] = VertexOf(first + i, face);
      const unsigned start = DiagonalOfQuad({Widen(PositionOf(first)), Widen(PositionOf(first + 1)),
                                             Widen(PositionOf(first + 2)), Widen(PositionOf(first + 3))},
                                            mesh_.quad_cut);
      for (const unsigned i : {0U, 1U, 2U, 0U, 2U, 3U}) indices.push_back(quad[(start + i) % 4]);
    } else {
      AddLargeFace(face, first, size, indices);
    }
  }

  void AddLargeFace(std::uint32_t face, std::uint32_t first, std::uint32_t size,
                    std::vector<std::uint32_t>& indices) {
    outline_.clear();
    outline_vertices_.clear();
    for (std::uint32_t corner = first; corner < first + size; ++corner) {
      outline_.push_back(PositionOf(corner));
      outline_vertices_.push_back(VertexOf(corner, face));
    }
    const std::size_t start = indices.size();
    Triangulate(outline_, {}, indices);
    for (std::size_t i = start; i < indices.size(); ++i) indices[i] = outline_vertices_[indices[i]];
  }

  template <typename Value>
  void Copy(const PolygonAttribute<Value>& attribute, std::vector<Value>& values,
            const Value& missing = {}) const {
    if (attribute.values.empty()) return;
    ReserveLarge(values, vertices_.size());
    for (const Vertex& vertex : vertices_) {
      const std::uint32_t index = attribute.IndexAt(vertex.place);
      values.push_back(index == kNoValue ? missing : attribute.values[index]);
    }
  }

  void CopyAttributes(PolygonSurface& made, JobContext& context) const {
    constexpr std::size_t kFewestToShare = 20'000;
    Surface& surface = made.surface;
    const std::array<std::function<void()>, 7> copies = {
        [&] {
          Copy({AttributeDomain::kPoint, mesh_.points}, surface.positions);
        },
        [&] { Copy(mesh_.normals, surface.normals); },
        [&] { Copy(mesh_.tangents, surface.tangents); },
        [&] {
          Copy(mesh_.colors, surface.colors, {1, 1, 1, 1});
        },
        [&] { Copy(mesh_.uvs[0], surface.uvs[0]); },
        [&] { Copy(mesh_.uvs[1], surface.uvs[1]); },
        [&] {
          ReserveLarge(made.points, vertices_.size());
          for (const Vertex& vertex : vertices_) made.points.push_back(vertex.place.point);
        }};
    if (vertices_.size() >= kFewestToShare)
      return context.ParallelFor(copies.size(), [&](std::size_t i) { copies[i](); });
    for (const auto& copy : copies) copy();
  }

  const PolygonMesh& mesh_;
  std::uint32_t first_point_;
  std::vector<std::uint32_t> newest_vertex_;  ///< For each point from `first_point_` on.
  std::vector<Vertex> vertices_;
  std::vector<Float3> outline_;
  std::vector<std::uint32_t> outline_vertices_;
  bool has_points_or_lines_ = false;
};

}  // namespace

Result<PointRange> CheckCorners(const PolygonMesh& mesh) {
  assert(mesh.FaceStart(mesh.face_ends.size()) == mesh.corners.size());
  if (mesh.corners.empty()) return PointRange();
  std::uint32_t lowest = kNoValue;
  std::uint32_t highest = 0;
  for (const std::uint32_t point : mesh.corners) {
    lowest = std::min(lowest, point);
    highest = std::max(highest, point);
  }
  if (highest < mesh.points.size()) return PointRange{lowest, highest + 1};
  return Invalid(fmt::format("an index into its {} vertices is out of range", mesh.points.size()),
                 "export the model again");
}

Result<PolygonSurfaces> BuildSurfaces(const PolygonMesh& mesh, JobContext& context) {
  GALLEY_ASSIGN(const PointRange points, CheckCorners(mesh));
  if (mesh.corners.empty()) return PolygonSurfaces();
  GALLEY_TRY(CheckAttributes(mesh, points.end));
  GALLEY_TRY(context.CheckLimit(
      Limit::kTriangles, mesh.corners.size() - std::min(mesh.corners.size(), 2 * mesh.face_ends.size())));
  SurfaceMaker maker(mesh, points.first, points.end);
  PolygonSurfaces built;
  for (const MaterialFaces& faces : GroupFaces(mesh)) {
    PolygonSurface made = maker.Make(faces, context);
    if (context.IsCancelled()) return Cancelled();
    if (!made.surface.indices.empty()) built.surfaces.push_back(std::move(made));
  }
  built.has_points_or_lines = maker.HasPointsOrLines();
  return built;
}

}  // namespace galley::mesh
