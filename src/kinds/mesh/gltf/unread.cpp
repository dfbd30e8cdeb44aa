#include "kinds/mesh/gltf/unread.h"

#include <algorithm>

#include "kinds/mesh/gltf/features.h"

namespace galley::mesh::gltf {
namespace {

constexpr Omission kFurtherScenes{Omission::Weight::kNote,
                                  "only the default scene is cooked, and these other scenes are left out",
                                  "export each scene as a file of its own"};
constexpr Omission kMeshesInNoScene{Omission::Weight::kNote, "these meshes are in no scene, and are left out",
                                    "add them to the scene, then export again"};
constexpr Omission kUnreadExtensions{Omission::Weight::kWarning, "these extensions are not read",
                                     "export the model without them, and set up what they hold in the game"};
constexpr Omission kExtensionsWithoutLooks{
    Omission::Weight::kNote, "these extensions, which do not change how the model looks, are not read",
    "use custom properties for what the game must know"};
constexpr Omission kUnreadMembers{Omission::Weight::kNote,
                                  "these members have no meaning here, and are not read",
                                  "put a game's own data in the extras of a node, mesh, material or scene"};
constexpr Omission kUnreadExtras{Omission::Weight::kNote, "custom properties in these places are left out",
                                 "put them on a node, mesh, material or scene"};

/// The members that cannot affect the result when nothing asks for them. Any "name" is one too.
constexpr auto kQuietMembers = std::to_array<std::string_view>(
    {// They describe the file, or repeat what the data says.
     "asset", "extensionsUsed", "extensionsRequired", "accessors.min", "accessors.max", "bufferViews.target",
     "images.mimeType", "skins.skeleton",
     // They are the fallback of something that was read in its place.
     "accessors.bufferView", "accessors.byteOffset", "accessors.componentType", "accessors.count",
     "bufferViews.buffer", "bufferViews.byteLength", "bufferViews.byteOffset", "images.bufferView",
     "meshes.weights", "textures.source", "buffers.extensions.EXT_meshopt_compression",
     "buffers.extensions.KHR_meshopt_compression",
     // They apply to nothing that is cooked.
     "nodes.skin", "nodes.weights", "scene", "skins.inverseBindMatrices"});

/// These say who made the file, or how many triangles or roots it has.
constexpr auto kQuietExtensions = std::to_array<std::string_view>(
    {"FB_geometry_metadata", "GODOT_single_root", "KHR_xmp", "KHR_xmp_json_ld"});

bool IsListed(std::span<const std::string_view> names, std::string_view name) {
  return std::ranges::find(names, name) != names.end();
}

void ReportExtension(std::string_view name, ModelBuilder& model) {
  if (IsListed(kQuietExtensions, name)) return;
  model.Report(IsLightExtension(name)          ? kLightsAndCameras
               : IsExtensionWithoutLooks(name) ? kExtensionsWithoutLooks
                                               : kUnreadExtensions,
               name);
}

std::string NameOrPlace(const Json& item) {
  const Json name = item["name"];
  return name.Type() == JsonType::kText && !name.Text().empty() ? std::string(name.Text()) : item.Place();
}

/// What the model does not use may be damaged, which is no reason to refuse the file.
std::optional<std::size_t> IndexIfValid(const Json& index, std::size_t count) {
  if (index.Type() != JsonType::kNumber) return std::nullopt;
  const double number = index.Double();
  if (number < 0 || number >= static_cast<double>(count)) return std::nullopt;
  return static_cast<std::size_t>(number);
}

std::vector<Json> ItemsIfArray(const Json& json) {
  return json.Type() == JsonType::kArray ? json.Items() : std::vector<Json>();
}

}  // namespace

void ReportOutsideScene(const Json& root, const SceneRead& scene_read, ModelBuilder& model) {
  const std::vector<AddedNode>& nodes = scene_read.nodes;
  const Json unrecorded = root.Unrecorded();
  const std::vector<Json> node_items = root["nodes"].Items();
  std::vector<std::size_t> in_a_scene;
  for (std::size_t i = 0; i < nodes.size(); ++i) {
    if (nodes[i].is_in_scene) in_a_scene.push_back(i);
    if (!nodes[i].index) node_items[i].PassOver();
  }
  for (const Json& scene : ItemsIfArray(unrecorded["scenes"])) {
    if (scene.Type() != JsonType::kObject) continue;
    for (const Json& item : ItemsIfArray(scene["nodes"])) {
      const std::optional<std::size_t> node = IndexIfValid(item, nodes.size());
      if (!node || nodes[*node].is_in_scene) continue;
      model.Report(kFurtherScenes, NameOrPlace(scene));
      in_a_scene.push_back(*node);
    }
  }

  // A file with no nodes is a library, and all its meshes are cooked.
  const std::vector<Json> meshes = unrecorded["meshes"].Items();
  std::vector<bool> is_shown(meshes.size(), nodes.empty());
  std::vector<bool> is_seen(nodes.size());
  while (!in_a_scene.empty()) {
    const std::size_t index = in_a_scene.back();
    in_a_scene.pop_back();
    if (is_seen[index]) continue;
    is_seen[index] = true;
    const Json node = node_items[index].Unrecorded();
    if (const auto mesh = IndexIfValid(node["mesh"], meshes.size())) is_shown[*mesh] = true;
    for (const Json& item : node["children"].Items()) {
      if (const auto child = IndexIfValid(item, nodes.size())) in_a_scene.push_back(*child);
    }
  }
  for (std::size_t i = 0; i < meshes.size(); ++i) {
    if (!is_shown[i] && !scene_read.collider_meshes.contains(i))
      model.Report(kMeshesInNoScene, NameOrPlace(meshes[i]));
  }
}

void ReportUnread(const Json& root, ModelBuilder& model) {
  root.ForEachUnread([&](std::string_view path, std::string_view key) {
    if (key == "name" || IsListed(kQuietMembers, path)) return;
    const std::string_view within = path.substr(0, path.size() - key.size());
    if (within == "extensions." || within.ends_with(".extensions.")) return ReportExtension(key, model);
    const bool is_extras = key == "extras" || within.find(".extras.") != std::string_view::npos;
    model.Report(is_extras ? kUnreadExtras : kUnreadMembers, path);
  });
}

}  // namespace galley::mesh::gltf
