#include "kinds/mesh/gltf/features.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/try.h"

namespace galley::mesh::gltf {
namespace {

// Lights are no part of a mesh, so a file loses nothing that could be cooked when they are passed over.
constexpr std::array<std::string_view, 5> kHandled = {
    "KHR_lights_punctual", "KHR_materials_emissive_strength", "KHR_materials_unlit", "KHR_mesh_quantization",
    "KHR_texture_transform"};

// Without these a model plainly looks wrong. Ignoring any other costs a refinement at most.
constexpr std::array<std::string_view, 2> kMissedWhenIgnored = {"EXT_mesh_gpu_instancing",
                                                                "KHR_materials_pbrSpecularGlossiness"};

bool Contains(std::span<const std::string_view> names, std::string_view name) {
  return std::ranges::find(names, name) != names.end();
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

Status CheckFeatures(const Json& root, ModelBuilder& model) {
  GALLEY_TRY(CheckVersion(root.Required("asset")));
  for (const Json& item : root["extensionsRequired"].Items()) {
    const std::string_view name = item.Text();
    GALLEY_TRY(item.Check());
    if (Contains(kHandled, name)) continue;
    return Unsupported(
        fmt::format("the file requires the extension {}, which is not supported", name),
        "export the model without it: turn off mesh compression, and use PNG or JPEG textures");
  }
  for (const Json& item : root["extensionsUsed"].Items()) {
    const std::string_view name = item.Text();
    const std::string message = fmt::format("the extension {} is ignored", name);
    if (Contains(kMissedWhenIgnored, name)) {
      model.Warn(message, "export the model without it");
    } else if (name.starts_with("KHR_materials_") && !Contains(kHandled, name)) {
      model.Note(message, {});
    }
  }
  return root.Check();
}

}  // namespace galley::mesh::gltf
