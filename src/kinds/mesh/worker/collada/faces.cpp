#include "kinds/mesh/worker/collada/faces.h"

#include <fmt/core.h>

#include "base/try.h"
#include "kinds/mesh/import/triangulate.h"

namespace galley::mesh::collada {
namespace {

class FaceReader {
 public:
  FaceReader(Document& document, Element primitive, std::size_t stride)
      : document_(document), primitive_(primitive), faces_{stride} {}

  Result<Faces> Read(std::span<const Float3> points, std::size_t point_offset) && {
    if (IsCalled(primitive_, "triangles") || IsCalled(primitive_, "polylist")) {
      GALLEY_TRY(ReadList());
      return std::move(faces_);
    }
    for (const Element list : document_.Children(primitive_, "p")) {
      std::vector<std::uint32_t> indices;
      GALLEY_TRY(AppendCorners(list, indices));
      AddPolygonOrStrip(indices);
    }
    for (const Element polygon : document_.Children(primitive_, "ph"))
      GALLEY_TRY(AddPolygonWithHoles(polygon, points, point_offset));
    return std::move(faces_);
  }

 private:
  std::uint32_t CornersIn(std::span<const std::uint32_t> indices) const {
    return static_cast<std::uint32_t>(indices.size() / faces_.stride);
  }

  Status AppendCorners(Element list, std::vector<std::uint32_t>& indices) const {
    GALLEY_ASSIGN(const std::vector<std::uint32_t> read, document_.Indices(list));
    if (read.size() % faces_.stride != 0)
      return document_.Damaged(list, fmt::format("<{}> has {} indices, and each corner takes {}",
                                                 primitive_.name(), read.size(), faces_.stride));
    indices.insert(indices.end(), read.begin(), read.end());
    return {};
  }

  Status ReadList() {
    for (const Element list : document_.Children(primitive_, "p"))
      GALLEY_TRY(AppendCorners(list, faces_.indices));
    const std::uint32_t corners = CornersIn(faces_.indices);
    GALLEY_ASSIGN(std::vector<std::uint32_t> sizes, document_.Indices(document_.Child(primitive_, "vcount")));
    if (IsCalled(primitive_, "triangles"))
      sizes.assign(std::max(primitive_.attribute("count").as_uint(), corners / 3), 3);
    std::uint64_t end = 0;
    for (const std::uint32_t size : sizes) faces_.ends.push_back(static_cast<std::uint32_t>(end += size));
    if (end == corners) return {};
    return document_.Damaged(primitive_, fmt::format("the faces of <{}> need {} corners, and it has {}",
                                                     primitive_.name(), end, corners));
  }

  void AddTriangle(std::span<const std::uint32_t> indices, const std::array<std::uint32_t, 3>& corners) {
    for (const std::uint32_t corner : corners)
      std::ranges::copy(indices.subspan(corner * faces_.stride, faces_.stride),
                        std::back_inserter(faces_.indices));
    faces_.ends.push_back(CornersIn(faces_.indices));
  }

  void AddPolygonOrStrip(std::span<const std::uint32_t> indices) {
    if (IsCalled(primitive_, "polygons")) {
      faces_.indices.insert(faces_.indices.end(), indices.begin(), indices.end());
      return faces_.ends.push_back(CornersIn(faces_.indices));
    }
    const bool is_fan = IsCalled(primitive_, "trifans");
    for (std::uint32_t i = 2; i < CornersIn(indices); ++i) {
      const std::uint32_t turned = i % 2;
      AddTriangle(indices, {is_fan ? 0 : i - 2 + turned, is_fan ? i - 1 : i - 1 - turned, i});
    }
  }

  Status AddPolygonWithHoles(Element polygon, std::span<const Float3> points, std::size_t point_offset) {
    std::vector<std::uint32_t> indices;
    std::vector<std::uint32_t> hole_starts;
    GALLEY_TRY(AppendCorners(document_.Child(polygon, "p"), indices));
    if (CornersIn(indices) < 3) return document_.Damaged(polygon, "a polygon with holes has no outline");
    for (const Element hole : document_.Children(polygon, "h")) {
      const std::uint32_t start = CornersIn(indices);
      GALLEY_TRY(AppendCorners(hole, indices));
      // A hole with fewer than three corners has no area.
      if (CornersIn(indices) - start >= 3) hole_starts.push_back(start);
      if (CornersIn(indices) - start < 3) indices.resize(start * faces_.stride);
    }
    std::vector<Float3> positions;
    for (std::size_t at = point_offset; at < indices.size(); at += faces_.stride) {
      if (indices[at] >= points.size())
        return document_.Damaged(polygon, fmt::format("the index {} is out of range", indices[at]));
      positions.push_back(points[indices[at]]);
    }
    std::vector<std::uint32_t> triangles;
    Triangulate(positions, hole_starts, triangles);
    for (std::size_t i = 0; i < triangles.size(); i += 3)
      AddTriangle(indices, {triangles[i], triangles[i + 1], triangles[i + 2]});
    return {};
  }

  Document& document_;
  Element primitive_;
  Faces faces_;
};

}  // namespace

std::vector<std::uint32_t> Faces::IndicesAt(std::size_t offset) const {
  std::vector<std::uint32_t> chosen;
  chosen.reserve(indices.size() / stride);
  for (std::size_t at = offset; at < indices.size(); at += stride) chosen.push_back(indices[at]);
  return chosen;
}

bool HasFaces(Element primitive) {
  constexpr std::array<std::string_view, 5> kNames = {"triangles", "polylist", "polygons", "trifans",
                                                      "tristrips"};
  return std::ranges::count(kNames, std::string_view(primitive.name())) > 0;
}

Result<Faces> ReadFaces(Document& document, Element primitive, std::size_t stride,
                        std::span<const Float3> points, std::size_t point_offset) {
  return FaceReader(document, primitive, stride).Read(points, point_offset);
}

}  // namespace galley::mesh::collada
