#include "kinds/mesh/fbx/layers.h"

#include <fmt/core.h>

#include "base/text.h"

namespace galley::mesh::fbx {
namespace {

constexpr std::string_view kElementPrefix = "LayerElement";

constexpr Omission kSubdivision{
    Omission::Weight::kNote, "these meshes are marked to be shown subdivided, and are cooked as they are",
    "if the game should have the smooth shape, apply the subdivision when you export"};
constexpr Omission kUnknownMapping{
    Omission::Weight::kWarning,
    "these attributes are laid out in a way that galley does not know, and are dropped",
    "export the model again, or as glTF"};

bool IsEmpty(const Record& array) {
  const Value first = array.At(0);
  return !first || (first.type == Value::Type::kArray && first.integer == 0);
}

class LayerChooser {
 public:
  LayerChooser(const Record& mesh, ModelBuilder& model) : mesh_(mesh), model_(model) {}

  /// Returns the elements of one sort that have any values, in the order of their numbers.
  std::vector<LayerElement> All(std::string_view sort, std::string_view values,
                                std::string_view indices = {}) {
    std::vector<const Record*> records;
    for (const Record& record : mesh_.children) {
      if (record.name.starts_with(kElementPrefix) && record.name.substr(kElementPrefix.size()) == sort)
        records.push_back(&record);
    }
    std::ranges::stable_sort(records, {}, [](const Record* record) { return record->At(0).Integer(); });
    std::vector<LayerElement> elements;
    for (const Record* record : records) {
      if (const LayerElement element = Read(*record, values, indices)) elements.push_back(element);
    }
    return elements;
  }

  LayerElement First(std::string_view sort, std::string_view values, std::string_view indices = {}) {
    const std::vector<LayerElement> elements = All(sort, values, indices);
    return elements.empty() ? LayerElement() : elements.front();
  }

  /// FBX 6 repeats a UV set for each of a material's maps, under a sort such as "EmissiveUV".
  std::vector<LayerElement> UvSets() {
    std::vector<LayerElement> sets = All("UV", "UV", "UVIndex");
    for (const Record& record : mesh_.children) {
      if (record.is_read || !record.name.starts_with(kElementPrefix) || !record.name.ends_with("UV"))
        continue;
      const LayerElement set = Read(record, "UV", "UVIndex");
      if (set && std::ranges::count(sets, set.name, &LayerElement::name) == 0) sets.push_back(set);
    }
    return sets;
  }

  std::vector<TextureLayer> TextureLayers() {
    std::vector<TextureLayer> layers;
    for (const Record& record : mesh_.children) {
      const std::size_t end = record.name.find("Texture");
      if (!record.name.starts_with(kElementPrefix) || end == std::string_view::npos) continue;
      std::string property(record.name.substr(kElementPrefix.size(), end - kElementPrefix.size()));
      if (property.ends_with('_')) property.pop_back();
      if (property.empty()) property = "Diffuse";
      if (property == "Shininess") property += "Exponent";
      for (const std::string_view color :
           {"Diffuse", "Emissive", "Ambient", "Specular", "Transparent", "Reflection", "Displacement"}) {
        if (property == color) property += "Color";
      }
      if (const LayerElement element = Read(record, "TextureId", {})) layers.push_back({property, element});
    }
    return layers;
  }

 private:
  LayerElement Read(const Record& record, std::string_view values, std::string_view indices) {
    record.is_read = true;
    LayerElement element{.name = record.Child("Name").Text(), .values = &record.Child(values)};
    if (!indices.empty() && !IsEmpty(record.Child(indices))) element.indices = &record.Child(indices);
    const std::string_view mapping = record.Child("MappingInformationType").Text();
    if (IsEmpty(*element.values) || mapping == "NoMappingInformation") return {};
    if (mapping == "ByVertice" || mapping == "ByVertex" || mapping == "ByControlPoint") {
      element.domain = AttributeDomain::kPoint;
    } else if (mapping == "ByPolygon" || mapping == "AllSame") {
      element.domain = mapping == "AllSame" ? AttributeDomain::kMesh : AttributeDomain::kFace;
    } else if (mapping == "ByEdge" && values == "Smoothing") {
      element.is_by_edge = true;
    } else if (mapping != "ByPolygonVertex") {
      model_.Report(kUnknownMapping, fmt::format("{} {}", values, mapping));
      return {};
    }
    return element;
  }

  const Record& mesh_;
  ModelBuilder& model_;
};

/// Drops sets from the end until two are left, and first those that no texture samples.
void KeepTwoUvSets(std::vector<LayerElement>& sets, std::span<const std::string_view> sampled,
                   ModelBuilder& model) {
  for (const bool may_be_sampled : {false, true}) {
    for (std::size_t i = sets.size(); sets.size() > 2 && i-- > 0;) {
      if (!may_be_sampled && std::ranges::count(sampled, sets[i].name) > 0) continue;
      model.WarnOfDroppedAttribute('"' + ValidUtf8(sets[i].name) + "\", a UV set,");
      sets.erase(sets.begin() + static_cast<std::ptrdiff_t>(i));
    }
  }
}

}  // namespace

MeshLayers ChooseLayers(const Object& mesh, std::string_view name,
                        std::span<const std::string_view> sampled_uv_sets, ModelBuilder& model) {
  mesh.MarkAsUsed();
  const Record& record = *mesh.record;
  LayerChooser chooser(record, model);
  MeshLayers layers{.points = &record.Child("Vertices"),
                    .corners = &record.Child("PolygonVertexIndex"),
                    .edges = &record.Child("Edges"),
                    .normals = chooser.First("Normal", "Normals", "NormalsIndex"),
                    .tangents = chooser.First("Tangent", "Tangents", "TangentsIndex"),
                    .binormals = chooser.First("Binormal", "Binormals", "BinormalsIndex"),
                    .smoothing = chooser.First("Smoothing", "Smoothing"),
                    .materials = chooser.First("Material", "Materials"),
                    .holes = chooser.First("Hole", "Hole"),
                    .textures = chooser.TextureLayers()};
  if (layers.normals) layers.smoothing = {};

  std::vector<LayerElement> uv_sets = chooser.UvSets();
  const Record* first_uvs = uv_sets.empty() ? nullptr : uv_sets.front().values;
  KeepTwoUvSets(uv_sets, sampled_uv_sets, model);
  std::ranges::copy(uv_sets, layers.uvs.begin());
  // The cook makes tangents where the file's cannot be used.
  if (!layers.normals || !layers.binormals || layers.uvs[0].values != first_uvs) layers.tangents = {};
  if (!layers.tangents) layers.binormals = {};

  const std::vector<LayerElement> color_sets = chooser.All("Color", "Colors", "ColorIndex");
  if (!color_sets.empty()) layers.colors = color_sets.front();
  for (std::size_t i = 1; i < color_sets.size(); ++i)
    model.WarnOfDroppedAttribute('"' + ValidUtf8(color_sets[i].name) + "\", a set of colours,");

  const std::int64_t levels = std::max(record.Child("PreviewDivisionLevels").At(0).Integer(),
                                       record.Child("RenderDivisionLevels").At(0).Integer());
  if (record.Child("Smoothness").At(0).Integer() > 0 && levels > 0) model.Report(kSubdivision, name);
  return layers;
}

}  // namespace galley::mesh::fbx
