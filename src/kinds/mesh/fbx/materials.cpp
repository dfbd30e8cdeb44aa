#include "kinds/mesh/fbx/materials.h"

#include "base/text.h"
#include "kinds/mesh/fbx/pbr.h"
#include "kinds/mesh/fbx/phong.h"
#include "kinds/mesh/fbx/user_properties.h"

namespace galley::mesh::fbx {
namespace {

constexpr Omission kUnreadMaps{
    Omission::Weight::kWarning, "a cooked material has no place for the maps of these inputs",
    "bake them into the material's other maps, or replace the material with a .material file"};
constexpr Omission kUnknownShaders{Omission::Weight::kWarning,
                                   "these materials use a shader that galley does not know, so only the "
                                   "plain colours and maps that were exported beside it are read",
                                   "use Maya's Standard Surface or 3ds Max's Physical material, or replace "
                                   "the material with a .material file"};
constexpr Omission kReplacedShaders{
    Omission::Weight::kNote,
    "MotionBuilder has put Phong materials in place of the shaders of these materials, and those are what is "
    "read",
    "to keep the shaders, export the mesh from Maya or 3ds Max, and only its takes from MotionBuilder"};
constexpr Omission kInvisibleMaterials{Omission::Weight::kNote, "these materials are wholly transparent",
                                       "if they should show, lower their transparency and export again"};

/// An exporter gives a shader's material Phong's properties too, for programs that do not know the shader.
void SkipPhong(const Properties& given, MaterialDraft& draft) {
  const auto is_phong = [](std::string_view name) { return name.find('|') == std::string_view::npos; };
  for (const Property& property : given.Own())
    property.is_read |= is_phong(property.name) && !property.is_users;
  for (MapLink& link : draft.Links()) {
    if (link.property == "DiffuseColor" && draft.Bind(&link, texture_role::kBaseColor))
      draft.SetBaseColor(kWhite);
    if (link.property == "NormalMap") draft.Bind(&link, texture_role::kNormal);
    link.is_read |= is_phong(link.property);
  }
}

}  // namespace

std::size_t Materials::Get(const Object& node, const MeshLayers& layers, const FaceLook& look) {
  // Exporters write -1, or a number past the end, for a face that has been given no material.
  const std::vector<const Object*> materials = node.Sources("Material");
  Variant variant;
  if (!materials.empty()) variant.material = materials[look.material < materials.size() ? look.material : 0];
  const std::vector<const Object*> textures = node.Sources("Texture");
  for (std::size_t i = 0; i < look.textures.size(); ++i) {
    if (look.textures[i] < textures.size())
      variant.face_textures.emplace_back(layers.textures[i].property, textures[look.textures[i]]);
  }
  const std::string_view second = layers.uvs[1].name;
  if (!second.empty() && second != layers.uvs[0].name) {
    std::vector<std::string_view> sampled;
    if (variant.material != nullptr) AddSampledUvSets(*variant.material, sampled);
    if (!variant.face_textures.empty()) AddSampledUvSets(node, sampled);
    if (std::ranges::count(sampled, second) > 0) variant.second_uv_set = second;
  }

  const auto [added, is_new] = added_.try_emplace(variant);
  if (is_new) added->second = model_.AddMaterial(Read(variant));
  return added->second;
}

SourceMaterial Materials::Read(const Variant& variant) {
  const Properties none;
  const Object* object = variant.material;
  const Properties& given = object != nullptr ? object->properties : none;
  const std::string name = object != nullptr ? object->name : "default";
  std::vector<MapLink> links;
  for (const auto& [property, texture] : variant.face_textures) links.push_back({property, texture});
  bool is_lambert = true;
  if (object != nullptr) {
    object->MarkAsUsed();
    is_lambert = AsciiLower(object->record->Child("ShadingModel").Text()) == "lambert";
    for (const auto& [source, property] : object->sources) {
      if (IsTexture(*source)) links.push_back({property.empty() ? "DiffuseColor" : property, source});
    }
  }

  MaterialDraft draft(std::move(links), variant.second_uv_set, maps_);
  const ShaderInputs inputs(given, draft.Links());
  const bool is_replaced = document_.GetWriter() == Writer::kMotionBuilder;
  if (IsPbr(inputs) && !is_replaced) {
    ReadPbr(inputs, DiffuseOf(given), draft);
    SkipPhong(given, draft);
  } else {
    ReadPhong(given, is_lambert, document_.GetWriter(), draft);
    inputs.SkipWhatCannotShow();
    if (inputs.HasUnread()) model_.Report(is_replaced ? kReplacedShaders : kUnknownShaders, name);
    inputs.SkipAll();
  }
  for (MapLink& link : draft.Links()) {
    draft.SkipIfBound(&link);
    if (!link.is_read) model_.Report(kUnreadMaps, link.property.substr(link.property.rfind('|') + 1));
  }

  SourceMaterial material = std::move(draft.Material());
  material.name = name;
  if (material.canonical.factors.base_color[3] == 0 && material.canonical.alpha_mode != AlphaMode::kOpaque)
    model_.Report(kInvisibleMaterials, name);
  if (object != nullptr) AddUserProperties(*object, material.canonical.parameters);
  return material;
}

}  // namespace galley::mesh::fbx
