#include "kinds/mesh/gltf/features.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/try.h"
#include "kinds/mesh/gltf/draco.h"
#include "kinds/mesh/gltf/meshopt.h"
#include "kinds/mesh/gltf/physics.h"

namespace galley::mesh::gltf {
namespace {

constexpr auto kHandled = std::to_array<std::string_view>(
    {"EXT_mesh_gpu_instancing", kExtMeshopt, "EXT_texture_webp", "KHR_animation_pointer", kDraco,
     "KHR_materials_emissive_strength", "KHR_materials_unlit", "KHR_materials_variants",
     "KHR_mesh_quantization", kKhrMeshopt, "KHR_node_visibility", "KHR_texture_transform", "KHR_xmp_json_ld",
     "MSFT_lod"});

bool Contains(std::span<const std::string_view> names, std::string_view name) {
  return std::ranges::find(names, name) != names.end();
}

/// Khronos's material extensions hold only factors and textures. A vendor's may hold anything, such as an
/// index into a list of its own, so keeping its members does not meet a file's need for it.
bool IsKeptAsParameters(const Json& root, std::string_view name) {
  return (name.starts_with("KHR_materials_") || name.starts_with("EXT_materials_")) &&
         std::ranges::any_of(root["materials"].Items(), [&](const Json& material) {
           return static_cast<bool>(material["extensions"][name]);
         });
}

Status CheckVersion(const Json& asset) {
  const std::string_view version = asset.Required("version").Text();
  const std::string_view least = asset["minVersion"].Text("2.0");
  GALLEY_TRY(asset.Check());
  if (version.starts_with("2.") && least == "2.0") return {};
  return Unsupported(
      fmt::format("the file needs glTF {}, and only 2.0 is read", least == "2.0" ? version : least),
      "export the model again as glTF 2.0");
}

}  // namespace

Status CheckFeatures(const Json& root) {
  GALLEY_TRY(CheckVersion(root.Required("asset")));
  for (const Json& item : root["extensionsRequired"].Items()) {
    const std::string_view name = item.Text();
    GALLEY_TRY(item.Check());
    if (Contains(kHandled, name) || Contains(kOtherImageExtensions, name) || IsLightExtension(name) ||
        IsPhysicsExtension(name) || IsExtensionWithoutLooks(name) || IsKeptAsParameters(root, name))
      continue;
    return Unsupported(fmt::format("the file requires the extension {}, which is not supported", name),
                       name.find("_texture_") != std::string_view::npos
                           ? "export the model with PNG, JPEG or WebP textures"
                           : "export the model without it");
  }
  return root.Check();
}

bool IsLightExtension(std::string_view name) {
  return name.starts_with("KHR_lights_") || name.starts_with("EXT_lights_");
}

bool IsExtensionWithoutLooks(std::string_view name) {
  constexpr auto kNames =
      std::to_array<std::string_view>({"AGI_stk_metadata", "EXT_mesh_manifold", "GRIFFEL_bim_data",
                                       "KHR_node_hoverability", "KHR_node_selectability"});
  return Contains(kNames, name);
}

bool UsesExtension(const Json& root, std::string_view name) {
  const auto lists = [&](const Json& list) {
    return std::ranges::any_of(list.Items(), [&](const Json& item) { return item.Text() == name; });
  };
  return lists(root["extensionsUsed"]) || lists(root["extensionsRequired"]);
}

}  // namespace galley::mesh::gltf
