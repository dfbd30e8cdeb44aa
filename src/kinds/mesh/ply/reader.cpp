#include "kinds/mesh/ply/reader.h"

#include <fmt/core.h>

#include "base/try.h"
#include "kinds/mesh/classic/materials.h"
#include "kinds/mesh/classic/numbers.h"
#include "kinds/mesh/import/polygon_mesh.h"
#include "kinds/mesh/ply/body.h"

namespace galley::mesh::ply {
namespace {

constexpr Omission kUnreadData{
    Omission::Weight::kNote, "this PLY data is not read",
    "a mesh keeps positions, normals, UVs and one set of colours: store what the game "
    "needs as one of those"};

using Names = std::initializer_list<std::string_view>;
using Column = std::optional<std::size_t>;

/// Finds the properties of an element by name, and remembers which were asked for.
class Columns {
 public:
  explicit Columns(const Element& element) : element_(element), is_used_(element.properties.size()) {}

  Column Scalar(Names names) { return Find(names, false); }
  Column List(Names names) { return Find(names, true); }

  void ReportUnused(ModelBuilder& model) const {
    for (std::size_t i = 0; i < is_used_.size(); ++i) {
      // MeshLab's flags mark what is selected in its editor.
      if (!is_used_[i] && element_.properties[i].name != "flags")
        model.Report(kUnreadData, classic::Excerpt(element_.name + ' ' + element_.properties[i].name));
    }
  }

 private:
  Column Find(Names names, bool is_list) {
    for (std::size_t i = 0; i < is_used_.size(); ++i) {
      const Property& property = element_.properties[i];
      if (property.count_type.has_value() != is_list || std::ranges::count(names, property.name) == 0)
        continue;
      is_used_[i] = true;
      return i;
    }
    return std::nullopt;
  }

  const Element& element_;
  std::vector<bool> is_used_;
};

/// The properties that make up one vector. Any of them may be absent.
template <std::size_t Size>
struct VectorColumns {
  std::array<Column, Size> columns;

  bool Exists() const {
    return std::ranges::any_of(columns, [](const Column& column) { return column.has_value(); });
  }

  std::array<float, Size> Of(const Item& item) const {
    std::array<float, Size> vector{};
    for (std::size_t i = 0; i < Size; ++i) {
      if (const Column& column = columns[i]) vector[i] = classic::ToFloat(item.scalars[*column]);
    }
    return vector;
  }
};

class ColorColumns {
 public:
  ColorColumns(const Element& element, Columns& columns)
      : channels_{{columns.Scalar({"red", "r", "diffuse_red"}),
                   columns.Scalar({"green", "g", "diffuse_green"}),
                   columns.Scalar({"blue", "b", "diffuse_blue"}),
                   columns.Scalar({"alpha", "a", "diffuse_alpha"})}} {
    for (std::size_t i = 0; i < full_.size(); ++i) {
      const Column& column = channels_.columns[i];
      if (!column) continue;
      const NumberType type = element.properties[*column].type;
      if (type.form != NumberType::Form::kFloat) full_[i] = type.size == 2 ? 65535 : 255;
    }
  }

  bool Exists() const { return channels_.Exists(); }

  Float4 Of(const Item& item) const {
    Float4 color = channels_.Of(item);
    for (std::size_t i = 0; i < color.size(); ++i) color[i] /= full_[i];
    if (!channels_.columns[3]) color[3] = 1;
    return color;
  }

 private:
  VectorColumns<4> channels_;
  Float4 full_{1, 1, 1, 1};  ///< The value that stands for 1 in each channel.
};

VectorColumns<3> NormalColumns(Columns& columns) {
  return {{columns.Scalar({"nx", "normal_x"}), columns.Scalar({"ny", "normal_y"}),
           columns.Scalar({"nz", "normal_z"})}};
}

Float2 UvFromBottomLeft(const Float2& uv) {
  return {uv[0], 1 - uv[1]};
}

class PlyReader {
 public:
  PlyReader(const Header& header, ModelBuilder& model, JobContext& context)
      : header_(header), body_(header), model_(model), context_(context) {}

  Status Read() {
    for (const Element& element : header_.elements) {
      if (element.name == "vertex") {
        GALLEY_TRY(context_.CheckLimit(Limit::kVertices, element.count));
        vertex_count_ = element.count;
      }
      if (element.name == "face") GALLEY_TRY(context_.CheckLimit(Limit::kTriangles, element.count));
    }
    for (const Element& element : header_.elements) {
      if (element.count > 0) GALLEY_TRY(ReadElement(element));
    }
    if (face_ends_.empty() && !points_.empty()) model_.WarnOfPointsAndLines();
    return AddSurfaces();
  }

 private:
  Status ReadElement(const Element& element) {
    Columns columns(element);
    if (element.name == "vertex" && points_.empty()) {
      GALLEY_TRY(ReadVertices(element, columns));
    } else if (element.name == "face" || element.name == "tristrips") {
      GALLEY_TRY(ReadFaces(element, columns));
    } else if (element.name == "material") {
      GALLEY_TRY(ReadMaterials(element, columns));
    } else {
      if (element.name == "edge") model_.WarnOfPointsAndLines();
      if (element.name != "edge" && element.name != "camera")
        model_.Report(kUnreadData, classic::Excerpt(element.name));
      return ForEachItem(element, [](const Item&) { return Status(); });
    }
    columns.ReportUnused(model_);
    return {};
  }

  Status ForEachItem(const Element& element, const auto& use) {
    constexpr std::uint64_t kItemsBetweenChecks = 1 << 16;
    Item item;
    for (std::uint64_t i = 0; i < element.count; ++i) {
      if (i % kItemsBetweenChecks == 0 && context_.IsCancelled()) return Cancelled();
      GALLEY_TRY(body_.Read(element, i, item));
      GALLEY_TRY(use(item));
    }
    return {};
  }

  Status ReadVertices(const Element& element, Columns& columns) {
    const VectorColumns<3> position{{columns.Scalar({"x"}), columns.Scalar({"y"}), columns.Scalar({"z"})}};
    const VectorColumns<3> normal = NormalColumns(columns);
    const VectorColumns<2> uv{{columns.Scalar({"s", "u", "texture_u", "texture_s", "tx"}),
                               columns.Scalar({"t", "v", "texture_v", "texture_t", "ty"})}};
    const ColorColumns color(element, columns);
    if (!position.Exists()) return Damaged("its vertices have no x, y and z");
    return ForEachItem(element, [&](const Item& item) {
      points_.push_back(position.Of(item));
      if (normal.Exists()) normals_.push_back(normal.Of(item));
      if (uv.Exists()) point_uvs_.push_back(UvFromBottomLeft(uv.Of(item)));
      if (color.Exists()) point_colors_.push_back(color.Of(item));
      return Status();
    });
  }

  Status ReadFaces(const Element& element, Columns& columns) {
    const bool are_strips = element.name == "tristrips";
    const Column indices = columns.List({"vertex_indices", "vertex_index"});
    const Column uvs = are_strips ? std::nullopt : columns.List({"texcoord"});
    const Column material = columns.Scalar({header_.texture_files.empty() ? "material_index" : "texnumber"});
    const ColorColumns color(element, columns);
    NormalColumns(columns);  // A face's normal follows from its corners.
    if (!indices) return Damaged("its faces have no vertex_indices");
    return ForEachItem(element, [&](const Item& item) -> Status {
      const std::size_t faces_before = face_ends_.size();
      const std::span<const double> list = item.lists[*indices];
      GALLEY_TRY(are_strips ? AddStrips(list) : AddFace(list));
      if (uvs) GALLEY_TRY(AddCornerUvs(item.lists[*uvs], list.size()));
      if (color.Exists()) {
        face_colors_.resize(faces_before, {1, 1, 1, 1});
        face_colors_.resize(face_ends_.size(), color.Of(item));
      }
      if (material) {
        const double number = item.scalars[*material];
        face_materials_.resize(faces_before);
        face_materials_.resize(face_ends_.size(), number >= 0 && number < kNoValue
                                                      ? static_cast<std::uint32_t>(number)
                                                      : kNoValue);
      }
      return {};
    });
  }

  Status AddFace(std::span<const double> indices) {
    if (corners_.size() + indices.size() >= kNoValue)
      return Unsupported("the model has more corners than 32 bits can count", "export it as several models");
    for (const double index : indices) {
      if (!(index >= 0 && index < static_cast<double>(vertex_count_)))
        return body_.DamagedHere(
            fmt::format("a face has the index {}, but there are only {} vertices", index, vertex_count_));
      corners_.push_back(static_cast<std::uint32_t>(index));
    }
    face_ends_.push_back(static_cast<std::uint32_t>(corners_.size()));
    return {};
  }

  /// An index of -1 starts a new strip.
  Status AddStrips(std::span<const double> indices) {
    std::size_t length = 0;
    for (std::size_t i = 0; i < indices.size(); ++i) {
      length = indices[i] == -1 ? 0 : length + 1;
      if (length < 3) continue;
      std::array triangle = {indices[i - 2], indices[i - 1], indices[i]};
      if (length % 2 == 0) std::swap(triangle[0], triangle[1]);
      if (triangle[0] != triangle[1] && triangle[1] != triangle[2] && triangle[0] != triangle[2])
        GALLEY_TRY(AddFace(triangle));
    }
    return context_.CheckLimit(Limit::kTriangles, face_ends_.size());
  }

  /// A face with no texture may have no UVs.
  Status AddCornerUvs(std::span<const double> numbers, std::size_t corners) {
    if (numbers.empty()) return {};
    if (numbers.size() != 2 * corners)
      return body_.DamagedHere(
          fmt::format("a face has {} corners, and {} numbers for their UVs", corners, numbers.size()));
    corner_uvs_.resize(corners_.size() - corners);
    for (std::size_t i = 0; i < numbers.size(); i += 2)
      corner_uvs_.push_back(
          UvFromBottomLeft({classic::ToFloat(numbers[i]), classic::ToFloat(numbers[i + 1])}));
    return {};
  }

  Status ReadMaterials(const Element& element, Columns& columns) {
    const ColorColumns diffuse(element, columns);
    return ForEachItem(element, [&](const Item& item) {
      Float4 color = diffuse.Exists() ? diffuse.Of(item) : Float4{1, 1, 1, 1};
      for (float& channel : color) channel = std::isnan(channel) ? 1 : std::clamp(channel, 0.0F, 1.0F);
      material_colors_.push_back(color);
      return Status();
    });
  }

  /// `number` counts the texture files, or if there are none the items of the element "material".
  SourceMaterial MaterialOf(std::uint32_t number, classic::ImageFiles& images) {
    const bool has_texture = number < header_.texture_files.size();
    SourceMaterial material = has_texture ? classic::PlainMaterial("") : classic::PlainMaterial();
    if (has_texture) {
      const std::string path =
          classic::DecodePath(header_.texture_files[number], "the PLY file's header", model_);
      classic::BindMap(material, {texture_role::kBaseColor}, images.IndexOf(path));
    } else if (number < material_colors_.size()) {
      material.canonical.factors.base_color = material_colors_[number];
      classic::SetOpacity(material.canonical, material_colors_[number][3]);
    }
    return material;
  }

  PolygonMesh MakeMesh() {
    PolygonMesh mesh{points_, corners_, face_ends_};
    if (!face_materials_.empty()) face_materials_.resize(face_ends_.size());
    const std::size_t material_count = std::max(header_.texture_files.size(), material_colors_.size());
    for (std::uint32_t& number : face_materials_) number = number < material_count ? number : kNoValue;
    mesh.face_materials = face_materials_;
    mesh.normals = {AttributeDomain::kPoint, normals_};
    mesh.uvs[0] = {AttributeDomain::kPoint, point_uvs_};
    if (!corner_uvs_.empty()) {
      corner_uvs_.resize(corners_.size());
      mesh.uvs[0] = {AttributeDomain::kCorner, corner_uvs_};
    }
    // MeshLab writes both kinds of colour if either is in use, and leaves the other all alike.
    const auto varies = [](const std::vector<Float4>& colors) {
      return std::ranges::adjacent_find(colors, std::not_equal_to()) != colors.end();
    };
    const bool is_by_face = point_colors_.empty() || (!varies(point_colors_) && varies(face_colors_));
    if (!is_by_face && varies(face_colors_)) model_.Report(kUnreadData, "face colours");
    if (!face_colors_.empty()) face_colors_.resize(face_ends_.size(), {1, 1, 1, 1});
    std::vector<Float4>& colors = is_by_face ? face_colors_ : point_colors_;
    classic::ScaleByteColors(colors);
    mesh.colors = {is_by_face ? AttributeDomain::kFace : AttributeDomain::kPoint, colors};
    return mesh;
  }

  Status AddSurfaces() {
    GALLEY_ASSIGN(PolygonSurfaces built, BuildSurfaces(MakeMesh(), context_));
    if (built.has_points_or_lines) model_.WarnOfPointsAndLines();
    if (face_materials_.empty()) {
      for (std::size_t i = 1; i < header_.texture_files.size(); ++i)
        model_.Report(classic::kUnreadMaps, header_.texture_files[i]);
    }
    // Materials are named by their order, which should be the header's.
    std::ranges::sort(built.surfaces, {}, &PolygonSurface::material);
    const NodeIndex node = model_.AddNode({.place = "the mesh"});
    classic::ImageFiles images(model_);
    for (PolygonSurface& made : built.surfaces) {
      GALLEY_TRY(model_.AddSurface({.surface = std::move(made.surface),
                                    .node = node,
                                    .material = model_.AddMaterial(MaterialOf(made.material, images)),
                                    .place = "the mesh"}));
    }
    return {};
  }

  const Header& header_;
  BodyReader body_;
  ModelBuilder& model_;
  JobContext& context_;
  std::uint64_t vertex_count_ = 0;
  std::vector<Float3> points_;
  std::vector<Float3> normals_;
  std::vector<Float2> point_uvs_;
  std::vector<Float4> point_colors_;
  std::vector<std::uint32_t> corners_;
  std::vector<Float2> corner_uvs_;
  std::vector<std::uint32_t> face_ends_;
  std::vector<std::uint32_t> face_materials_;
  std::vector<Float4> face_colors_;
  std::vector<Float4> material_colors_;
};

}  // namespace

Result<ModelRig> ReadPly(ImportContext& context) {
  GALLEY_ASSIGN(const Header header, ParseHeader(AsText(context.Source())));
  ModelBuilder model(context);
  GALLEY_TRY(PlyReader(header, model, context).Read());
  if (header.encoding == Encoding::kText) classic::NoteIfUnended(header.body, context);
  return model.Finish();
}

}  // namespace galley::mesh::ply
