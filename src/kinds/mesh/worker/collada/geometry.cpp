#include "kinds/mesh/worker/collada/geometry.h"

#include <fmt/core.h>

#include "base/try.h"
#include "kinds/mesh/classic/lines.h"
#include "kinds/mesh/worker/collada/faces.h"

namespace galley::mesh::collada {
namespace {

struct Input {
  Element element;
  std::string_view semantic;
  std::size_t offset = 0;
};

/// Returns a primitive's inputs, with the inputs of the mesh's `vertices` in place of "VERTEX".
std::vector<Input> InputsOf(Document& document, Element primitive) {
  std::vector<Input> inputs;
  for (const Element input : document.Children(primitive, "input")) {
    const std::size_t offset = input.attribute("offset").as_uint();
    const bool is_vertex = AttributeOf(input, "semantic") == "VERTEX";
    for (const Element each :
         is_vertex ? document.Children(primitive.parent().child("vertices"), "input") : std::vector{input})
      inputs.push_back({each, AttributeOf(each, "semantic"), offset});
  }
  return inputs;
}

/// Reads the sources of one mesh as vectors, each once, since its primitives share them.
class VectorSources {
 public:
  explicit VectorSources(Document& document) : document_(document) {}

  Result<std::span<const Float3>> Vectors(Element input) { return Get(input, vectors_, {}); }
  Result<std::span<const Float4>> Colors(Element input) { return Get(input, colors_, {0, 0, 0, 1}); }
  Result<std::span<const Float2>> Uvs(Element input) { return Get(input, uvs_, {}); }

 private:
  /// `blank` has the values of the components that the source lacks.
  template <typename Value>
  Result<std::span<const Value>> Get(Element input, std::map<Element, std::vector<Value>>& known,
                                     const Value& blank) {
    GALLEY_ASSIGN(const Element source, SourceOf(document_, input));
    const auto [entry, is_new] = known.try_emplace(source);
    std::vector<Value>& values = entry->second;
    if (!is_new) return std::span<const Value>(values);
    GALLEY_ASSIGN(const NumberTable table, ReadNumbers(document_, source, Columns::kNamed));
    values.resize(table.RowCount(), blank);
    for (std::size_t row = 0; row < values.size(); ++row) {
      std::copy_n(table.Row(row).begin(), std::min(table.width, blank.size()), values[row].begin());
      // The origin of Collada's UVs is at the bottom left.
      if constexpr (std::is_same_v<Value, Float2>) values[row][1] = 1 - values[row][1];
    }
    return std::span<const Value>(values);
  }

  Document& document_;
  std::map<Element, std::vector<Float3>> vectors_;
  std::map<Element, std::vector<Float4>> colors_;
  std::map<Element, std::vector<Float2>> uvs_;
};

Float3 ValueAt(const PolygonAttribute<Float3>& attribute, std::size_t corner) {
  const std::uint32_t index = attribute.indices[corner];
  return index < attribute.values.size() ? attribute.values[index] : Float3{};
}

class PrimitiveReader {
 public:
  PrimitiveReader(Document& document, Element element, std::span<const Float3> points, VectorSources& sources)
      : document_(document), element_(element), points_(points), sources_(sources) {}

  /// The result has no triangles if the element has none.
  Result<Primitive> Read() && {
    const std::vector<Input> inputs = InputsOf(document_, element_);
    const auto position = std::ranges::find(inputs, "POSITION", &Input::semantic);
    if (position == inputs.end()) return document_.Damaged(element_, "a mesh has no positions");
    const std::size_t stride = std::ranges::max(inputs, {}, &Input::offset).offset + 1;
    GALLEY_ASSIGN(faces_, ReadFaces(document_, element_, stride, points_, position->offset));
    primitive_.material_symbol = AttributeOf(element_, "material");
    primitive_.corner_points = faces_.IndicesAt(position->offset);
    mesh_ = {points_, primitive_.corner_points, faces_.ends};
    for (const Input& input : inputs) GALLEY_TRY(AddInput(input));
    const std::vector<Float4> tangents = JoinTangents();
    mesh_.tangents = {AttributeDomain::kCorner, tangents};

    GALLEY_ASSIGN(PolygonSurfaces built, BuildSurfaces(mesh_, document_.Context()));
    if (built.has_points_or_lines) document_.Model().WarnOfPointsAndLines();
    if (!built.surfaces.empty()) primitive_.made = std::move(built.surfaces.front());
    for (std::size_t corner = 0; corner < mesh_.normals.indices.size(); ++corner)
      primitive_.corner_normals.push_back(ValueAt(mesh_.normals, corner));
    return std::move(primitive_);
  }

 private:
  template <typename Value>
  Status Set(PolygonAttribute<Value>& attribute, const Result<std::span<const Value>>& values,
             const Input& input) {
    GALLEY_TRY(values);
    const auto [indices, is_new] = indices_at_.try_emplace(input.offset);
    if (is_new) indices->second = faces_.IndicesAt(input.offset);
    if (!values->empty()) attribute = {AttributeDomain::kCorner, *values, indices->second};
    return {};
  }

  Status AddInput(const Input& input) {
    const std::string_view semantic = input.semantic;
    if (semantic == "POSITION") return {};
    if (semantic == "NORMAL") return Set(mesh_.normals, sources_.Vectors(input.element), input);
    if (semantic == "TEXCOORD" || semantic == "UV") return AddUvs(input);
    if (semantic == "COLOR" && color_sets_++ == 0)
      return Set(mesh_.colors, sources_.Colors(input.element), input);
    // The tangents of any further set of UVs are made again by the cook, if a normal map needs them.
    if (semantic == "TEXTANGENT" || semantic == "TANGENT")
      return tangents_.values.empty() ? Set(tangents_, sources_.Vectors(input.element), input) : Status();
    if (semantic == "TEXBINORMAL" || semantic == "BINORMAL")
      return binormals_.values.empty() ? Set(binormals_, sources_.Vectors(input.element), input) : Status();
    document_.Model().WarnOfDroppedAttribute(semantic == "COLOR" ? fmt::format("COLOR_{}", color_sets_ - 1)
                                                                 : classic::Excerpt(semantic));
    return {};
  }

  Status AddUvs(const Input& input) {
    const std::size_t index = primitive_.uv_sets.size();
    primitive_.uv_sets.push_back({input.element.attribute("set").as_uint(static_cast<unsigned>(index)),
                                  AttributeOf(input.element, "source")});
    if (index < mesh_.uvs.size()) return Set(mesh_.uvs[index], sources_.Uvs(input.element), input);
    document_.Model().WarnOfDroppedAttribute(fmt::format("TEXCOORD_{}", index));
    return {};
  }

  /// Returns a tangent for each corner, with the sign of its binormal. With no binormals the sign is unknown,
  /// so the cook makes the tangents.
  std::vector<Float4> JoinTangents() const {
    std::vector<Float4> joined;
    if (mesh_.normals.values.empty() || binormals_.values.empty()) return joined;
    for (std::size_t corner = 0; corner < tangents_.indices.size(); ++corner) {
      const Float3 tangent = ValueAt(tangents_, corner);
      const Vector across = Cross(Widen(ValueAt(mesh_.normals, corner)), Widen(tangent));
      const bool is_mirrored = Dot(across, Widen(ValueAt(binormals_, corner))) < 0;
      joined.push_back({tangent[0], tangent[1], tangent[2], is_mirrored ? -1.0F : 1.0F});
    }
    return joined;
  }

  Document& document_;
  Element element_;
  std::span<const Float3> points_;
  VectorSources& sources_;
  Faces faces_;
  std::map<std::size_t, std::vector<std::uint32_t>> indices_at_;
  PolygonMesh mesh_;
  PolygonAttribute<Float3> tangents_;
  PolygonAttribute<Float3> binormals_;
  std::size_t color_sets_ = 0;
  Primitive primitive_;
};

/// Any other kind of geometry, such as a spline or a B-rep, is left unused, and so is reported.
Status ReadMesh(Document& document, Element mesh, Geometry& geometry) {
  VectorSources sources(document);
  if (const Element position = InputOf(document, document.Child(mesh, "vertices"), "POSITION")) {
    GALLEY_ASSIGN(const std::span<const Float3> points, sources.Vectors(position));
    GALLEY_TRY(document.Context().CheckLimit(Limit::kVertices, points.size()));
    geometry.points.assign(points.begin(), points.end());
  }
  document.Children(mesh.child("vertices"), "input");
  for (const Element child : mesh.children()) {
    const bool is_lines = IsCalled(child, "lines") || IsCalled(child, "linestrips");
    if (!is_lines && !HasFaces(child)) continue;
    const bool is_empty = TextOf(child.child("p")).empty() && !child.child("ph");
    if (is_lines && !is_empty) document.Model().WarnOfPointsAndLines();
    if (is_lines || is_empty) {
      document.UseWhole(child);
      continue;
    }
    GALLEY_ASSIGN(Primitive primitive,
                  PrimitiveReader(document, document.Use(child), geometry.points, sources).Read());
    geometry.primitives.push_back(std::move(primitive));
  }
  if (geometry.primitives.empty() && !geometry.points.empty()) document.Model().WarnOfPointsAndLines();
  return {};
}

}  // namespace

Result<const Geometry*> Geometries::Get(Element geometry) {
  const auto [entry, is_new] = known_.try_emplace(geometry);
  if (is_new) GALLEY_TRY(ReadMesh(document_, document_.Child(geometry, "mesh"), entry->second));
  return &entry->second;
}

}  // namespace galley::mesh::collada
