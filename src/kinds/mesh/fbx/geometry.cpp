#include "kinds/mesh/fbx/geometry.h"

#include <variant>

#include "base/try.h"
#include "kinds/mesh/fbx/arrays.h"
#include "kinds/mesh/import/smoothing.h"

namespace galley::mesh::fbx {
namespace {

/// The number of the look that a face has if it is a hole, and is not drawn.
constexpr std::uint32_t kHole = kNoValue;

template <typename Number>
struct DecodedElement {
  Array<Number> values;
  Array<std::uint32_t> indices;
};

/// All the arrays of one mesh.
struct MeshArrays {
  Array<float> points;
  Array<std::uint32_t> corners;
  Array<std::uint32_t> edges;
  DecodedElement<float> normals;
  DecodedElement<float> tangents;
  DecodedElement<float> binormals;
  std::array<DecodedElement<float>, 2> uvs;
  DecodedElement<float> colors;
  DecodedElement<std::uint32_t> smoothing;
  DecodedElement<std::uint32_t> materials;
  DecodedElement<std::uint32_t> holes;
  std::vector<DecodedElement<std::uint32_t>> textures;
};

/// Decodes arrays side by side, since inflating them is most of the work of reading a binary file.
class ArrayDecoder {
 public:
  template <typename Number>
  void Add(const Record* record, Array<Number>& array) {
    if (record != nullptr) jobs_.push_back({record, &array});
  }

  template <typename Number>
  void Add(const LayerElement& element, DecodedElement<Number>& decoded) {
    Add(element.values, decoded.values);
    Add(element.indices, decoded.indices);
  }

  Status Run(JobContext& context) {
    constexpr std::size_t kFewestBytesToShare = 100'000;
    std::ranges::stable_sort(jobs_, std::greater(), [](const Job& job) { return job.record->values.size(); });
    std::vector<Status> results(jobs_.size());
    const auto run = [&](std::size_t i) {
      results[i] = std::visit(
          [&]<typename Number>(Array<Number>* array) -> Status {
            GALLEY_ASSIGN(*array, Array<Number>::Read(*jobs_[i].record));
            return {};
          },
          jobs_[i].array);
    };
    if (jobs_.front().record->values.size() >= kFewestBytesToShare) {
      context.ParallelFor(jobs_.size(), run);
    } else {
      for (std::size_t i = 0; i < jobs_.size(); ++i) run(i);
    }
    for (const Status& result : results) GALLEY_TRY(result);
    return context.IsCancelled() ? Cancelled() : Status();
  }

 private:
  struct Job {
    const Record* record = nullptr;
    std::variant<Array<float>*, Array<std::uint32_t>*> array;
  };

  std::vector<Job> jobs_;
};

Status DecodeArrays(const MeshLayers& layers, MeshArrays& arrays, JobContext& context) {
  ArrayDecoder decoder;
  decoder.Add(layers.points, arrays.points);
  decoder.Add(layers.corners, arrays.corners);
  if (layers.smoothing.is_by_edge) decoder.Add(layers.edges, arrays.edges);
  decoder.Add(layers.normals, arrays.normals);
  decoder.Add(layers.tangents, arrays.tangents);
  decoder.Add(layers.binormals, arrays.binormals);
  decoder.Add(layers.uvs[0], arrays.uvs[0]);
  decoder.Add(layers.uvs[1], arrays.uvs[1]);
  decoder.Add(layers.colors, arrays.colors);
  decoder.Add(layers.smoothing, arrays.smoothing);
  decoder.Add(layers.materials, arrays.materials);
  decoder.Add(layers.holes, arrays.holes);
  arrays.textures.resize(layers.textures.size());
  for (std::size_t i = 0; i < layers.textures.size(); ++i)
    decoder.Add(layers.textures[i].element, arrays.textures[i]);
  return decoder.Run(context);
}

/// The last corner of each face has the bits of its point inverted. This restores them.
std::vector<std::uint32_t> TakeFaceEnds(std::span<std::uint32_t> corners) {
  std::vector<std::uint32_t> ends;
  ends.reserve(corners.size() / 3 + 1);
  for (std::uint32_t i = 0; i < corners.size(); ++i) {
    const bool is_marked = corners[i] >> 31U != 0;
    if (is_marked) corners[i] = ~corners[i];
    if (is_marked || i + 1 == corners.size()) ends.push_back(i + 1);
  }
  return ends;
}

template <std::size_t Size>
PolygonAttribute<std::array<float, Size>> AttributeOf(const LayerElement& element,
                                                      const DecodedElement<float>& decoded,
                                                      const PolygonMesh& mesh) {
  PolygonAttribute<std::array<float, Size>> attribute{element.domain, decoded.values.Tuples<Size>(),
                                                      decoded.indices.Numbers()};
  // Some old exporters say "ByPolygon" and mean each corner.
  const std::size_t count = attribute.indices.empty() ? attribute.values.size() : attribute.indices.size();
  if (element.domain == AttributeDomain::kFace && count == mesh.corners.size())
    attribute.domain = AttributeDomain::kCorner;
  return attribute;
}

/// Returns a face's number from an element that has one for each face, or one for all. A short list is padded
/// with its last number.
std::uint32_t NumberOfFace(const LayerElement& element, const Array<std::uint32_t>& numbers,
                           std::size_t face) {
  if (numbers.empty()) return 0;
  return numbers[element.domain == AttributeDomain::kMesh ? 0 : std::min(face, numbers.size() - 1)];
}

/// Returns the index into `looks` of each face, or nothing if all have the first.
std::vector<std::uint32_t> FindLooks(const MeshLayers& layers, const MeshArrays& arrays,
                                     std::size_t face_count, std::vector<FaceLook>& looks) {
  const bool is_uniform = !layers.holes && layers.textures.empty() &&
                          (!layers.materials || layers.materials.domain == AttributeDomain::kMesh);
  std::vector<std::uint32_t> look_of_face;
  std::map<FaceLook, std::uint32_t> known;
  FaceLook look{.textures = std::vector<std::uint32_t>(layers.textures.size())};
  for (std::size_t face = 0; face < (is_uniform ? 1 : face_count); ++face) {
    look.material = NumberOfFace(layers.materials, arrays.materials.values, face);
    for (std::size_t i = 0; i < look.textures.size(); ++i)
      look.textures[i] = NumberOfFace(layers.textures[i].element, arrays.textures[i].values, face);
    const auto [found, is_new] = known.try_emplace(look, static_cast<std::uint32_t>(looks.size()));
    if (is_new) looks.push_back(look);
    if (!is_uniform)
      look_of_face.push_back(NumberOfFace(layers.holes, arrays.holes.values, face) != 0 ? kHole
                                                                                        : found->second);
  }
  return look_of_face;
}

/// Maya says of each edge whether it is soft. 3ds Max gives each face a bit for each of its smoothing groups.
Result<std::vector<Float3>> NormalsFromSmoothing(const LayerElement& element, const MeshArrays& arrays,
                                                 const PolygonMesh& mesh) {
  const Array<std::uint32_t>& numbers = arrays.smoothing.values;
  if (!element.is_by_edge) {
    return SmoothNormals(mesh, [&](FaceEdge a, FaceEdge b) {
      return (NumberOfFace(element, numbers, a.face) & NumberOfFace(element, numbers, b.face)) != 0;
    });
  }
  std::vector<bool> starts_soft_edge(mesh.corners.size());
  for (std::size_t edge = 0; edge < std::min(arrays.edges.size(), numbers.size()); ++edge) {
    if (arrays.edges[edge] < mesh.corners.size()) starts_soft_edge[arrays.edges[edge]] = numbers[edge] != 0;
  }
  return SmoothNormals(
      mesh, [&](FaceEdge a, FaceEdge b) { return starts_soft_edge[a.corner] || starts_soft_edge[b.corner]; });
}

/// Returns a tangent for each corner, whose sign says on which side the binormal lies. Returns none if an
/// array is too short, and the cook then makes them.
std::vector<Float4> SignedTangents(const PolygonMesh& mesh, const PolygonAttribute<Float3>& tangents,
                                   const PolygonAttribute<Float3>& binormals) {
  std::vector<Float4> signed_tangents;
  signed_tangents.reserve(mesh.corners.size());
  for (CornerPlace place; place.corner < mesh.corners.size(); ++place.corner) {
    place.point = mesh.corners[place.corner];
    if (place.corner == mesh.face_ends[place.face]) ++place.face;
    const Float3* normal = mesh.normals.Find(place);
    const Float3* tangent = tangents.Find(place);
    const Float3* binormal = binormals.Find(place);
    if (normal == nullptr || tangent == nullptr || binormal == nullptr) return {};
    const bool is_mirrored = Dot(Cross(Widen(*normal), Widen(*tangent)), Widen(*binormal)) < 0;
    signed_tangents.push_back(Narrow(Widen(*tangent), is_mirrored ? -1.0F : 1.0F));
  }
  return signed_tangents;
}

}  // namespace

Result<Geometry> DecodeGeometry(const MeshLayers& layers, QuadCut quad_cut, JobContext& context) {
  MeshArrays arrays;
  GALLEY_TRY(DecodeArrays(layers, arrays, context));
  const std::vector<std::uint32_t> face_ends = TakeFaceEnds(arrays.corners.Numbers());
  Geometry geometry;
  const std::vector<std::uint32_t> look_of_face = FindLooks(layers, arrays, face_ends.size(), geometry.looks);
  PolygonMesh mesh{arrays.points.Tuples<3>(), arrays.corners.Numbers(), face_ends, look_of_face};
  mesh.quad_cut = quad_cut;
  mesh.normals = AttributeOf<3>(layers.normals, arrays.normals, mesh);
  mesh.colors = AttributeOf<4>(layers.colors, arrays.colors, mesh);
  for (std::size_t set = 0; set < mesh.uvs.size(); ++set) {
    // FBX puts the UV origin at the bottom left.
    for (Float2& uv : arrays.uvs[set].values.Tuples<2>()) uv[1] = 1 - uv[1];
    mesh.uvs[set] = AttributeOf<2>(layers.uvs[set], arrays.uvs[set], mesh);
  }
  std::vector<Float3> normals;
  if (layers.smoothing) {
    GALLEY_ASSIGN(normals, NormalsFromSmoothing(layers.smoothing, arrays, mesh));
    mesh.normals = {AttributeDomain::kCorner, normals};
  }
  std::vector<Float4> tangents;
  if (layers.tangents) {
    tangents = SignedTangents(mesh, AttributeOf<3>(layers.tangents, arrays.tangents, mesh),
                              AttributeOf<3>(layers.binormals, arrays.binormals, mesh));
    mesh.tangents.values = tangents;
  }
  GALLEY_ASSIGN(geometry.polygons, BuildSurfaces(mesh, context));
  std::erase_if(geometry.polygons.surfaces,
                [](const PolygonSurface& each) { return each.material == kHole; });
  geometry.polygons.has_points_or_lines |= face_ends.empty() && !mesh.points.empty();
  return geometry;
}

}  // namespace galley::mesh::fbx
