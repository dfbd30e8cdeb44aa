#include "galley/mesh_source.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <nlohmann/json.hpp>

#include "base/text.h"
#include "base/try.h"
#include "kinds/mesh/cook/growing_box.h"
#include "kinds/mesh/glb_writer.h"
#include "kinds/mesh/gltf/uri.h"
#include "steps/guarded.h"

namespace galley {
namespace {

using Json = nlohmann::ordered_json;
using mesh::GlbWriter;

template <std::size_t N>
Status CheckAttribute(const std::vector<std::array<float, N>>& values, std::size_t count,
                      std::string_view name) {
  if (!values.empty() && values.size() != count)
    return Invalid(fmt::format("has {} {} for {} positions", values.size(), name, count));
  const auto is_finite = [](const auto& value) {
    return std::ranges::all_of(value, [](float number) { return std::isfinite(number); });
  };
  if (!std::ranges::all_of(values, is_finite))
    return Invalid(fmt::format("has {} that are NaN or infinite", name));
  return {};
}

Status CheckSurface(const MeshSurface& surface, std::size_t material_count) {
  const std::size_t count = surface.positions.size();
  GALLEY_TRY(CheckAttribute(surface.positions, count, "positions"));
  GALLEY_TRY(CheckAttribute(surface.normals, count, "normals"));
  GALLEY_TRY(CheckAttribute(surface.uvs, count, "UVs"));
  GALLEY_TRY(CheckAttribute(surface.colors, count, "colours"));
  if (surface.indices.empty() || surface.indices.size() % 3 != 0)
    return Invalid(
        fmt::format("has {} indices, which is not one or more whole triangles", surface.indices.size()));
  if (const std::uint32_t highest = std::ranges::max(surface.indices); highest >= count)
    return Invalid(fmt::format("has the index {}, but only {} positions", highest, count));
  if (surface.material && *surface.material >= material_count)
    return Invalid(fmt::format("uses material {}, but there are only {}", *surface.material, material_count));
  return {};
}

Json AddPrimitive(const MeshSurface& surface, GlbWriter& writer) {
  mesh::GrowingBox<3> extent;
  for (const auto& position : surface.positions) extent.Include(position);
  const Bounds bounds{extent.min, extent.max};
  Json attributes = {{"POSITION", writer.AddFloats(BytesOf(surface.positions), 3, bounds)}};
  if (!surface.normals.empty()) attributes["NORMAL"] = writer.AddFloats(BytesOf(surface.normals), 3);
  if (!surface.uvs.empty()) attributes["TEXCOORD_0"] = writer.AddFloats(BytesOf(surface.uvs), 2);
  if (!surface.colors.empty()) attributes["COLOR_0"] = writer.AddFloats(BytesOf(surface.colors), 4);
  Json primitive = {{"attributes", attributes}, {"indices", writer.AddIndices(surface.indices)}};
  if (surface.material) primitive["material"] = *surface.material;
  return primitive;
}

Status AddTexture(const std::string& role, const std::string& uri, Json& material, Json& root) {
  constexpr std::array<std::pair<std::string_view, const char*>, 5> kPlaces = {
      {{"base_color", "/pbrMetallicRoughness/baseColorTexture"},
       {"metallic_roughness", "/pbrMetallicRoughness/metallicRoughnessTexture"},
       {"normal", "/normalTexture"},
       {"occlusion", "/occlusionTexture"},
       {"emissive", "/emissiveTexture"}}};
  const auto* place = std::ranges::find_if(kPlaces, [&](const auto& each) { return each.first == role; });
  if (place == kPlaces.end()) return Invalid("has a texture in the unknown role \"" + role + '"');
  material[Json::json_pointer(place->second)]["index"] = root["textures"].size();
  root["textures"].push_back({{"source", root["images"].size()}});
  root["images"].push_back({{"uri", uri}});
  return {};
}

Status AddMaterial(const MeshMaterial& source, const std::filesystem::path& folder, Json& root) {
  const MaterialFactors& factors = source.factors;
  const std::array<float, 12> numbers = std::bit_cast<std::array<float, 12>>(factors);
  GALLEY_TRY(CheckAttribute(std::vector<std::array<float, 12>>{numbers}, 1, "factors"));

  constexpr std::array kAlphaModes = {"OPAQUE", "MASK", "BLEND"};
  Json material = {{"name", ValidUtf8(source.name)},
                   {"pbrMetallicRoughness",
                    {{"baseColorFactor", factors.base_color},
                     {"metallicFactor", factors.metallic},
                     {"roughnessFactor", factors.roughness}}},
                   {"alphaMode", kAlphaModes.at(static_cast<std::size_t>(source.alpha_mode))},
                   {"doubleSided", source.double_sided}};
  if (source.alpha_mode == AlphaMode::kMask) material["alphaCutoff"] = factors.alpha_cutoff;

  // glTF's own factor stops at 1.
  const float strength = std::max(1.0F, std::ranges::max(factors.emissive));
  for (const float channel : factors.emissive) material["emissiveFactor"].push_back(channel / strength);
  if (strength > 1) {
    material["extensions"]["KHR_materials_emissive_strength"]["emissiveStrength"] = strength;
    root["extensionsUsed"] = {"KHR_materials_emissive_strength"};
  }

  for (const auto& [role, path] : source.textures) {
    const std::filesystem::path from_root = std::filesystem::path(path).lexically_normal();
    if (from_root.empty() || from_root.has_root_path() || *from_root.begin() == "..")
      return Invalid("has the texture \"" + path + "\", which is not a path in the project");
    const std::string uri = mesh::gltf::PercentEncoded(from_root.lexically_relative(folder).generic_string());
    GALLEY_TRY(AddTexture(role, uri, material, root));
  }
  if (material.contains("normalTexture")) material["normalTexture"]["scale"] = factors.normal_scale;
  if (material.contains("occlusionTexture"))
    material["occlusionTexture"]["strength"] = factors.occlusion_strength;
  root["materials"].push_back(std::move(material));
  return {};
}

Result<Bytes> WriteGlb(const MeshSource& mesh, std::string_view path) {
  if (!AsciiLower(path).ends_with(".glb"))
    return Invalid("a mesh is written as GLB, so its path must end in .glb");
  if (mesh.surfaces.empty()) return Invalid("the mesh has no surfaces");

  GlbWriter writer;
  Json root = {{"scene", 0}};
  std::map<std::string, std::size_t> parts;
  for (std::size_t i = 0; i < mesh.surfaces.size(); ++i) {
    const MeshSurface& surface = mesh.surfaces[i];
    if (const Status valid = CheckSurface(surface, mesh.materials.size()); !valid)
      return Within(fmt::format("surfaces[{}]", i), valid.GetError());
    const auto [part, is_new] = parts.try_emplace(surface.part, parts.size());
    if (is_new) {
      root["scenes"][0]["nodes"].push_back(part->second);
      root["nodes"].push_back({{"name", ValidUtf8(surface.part)}, {"mesh", part->second}});
    }
    root["meshes"][part->second]["primitives"].push_back(AddPrimitive(surface, writer));
  }
  const std::filesystem::path folder = std::filesystem::path(path).lexically_normal().parent_path();
  for (std::size_t i = 0; i < mesh.materials.size(); ++i) {
    if (const Status added = AddMaterial(mesh.materials[i], folder, root); !added)
      return Within(fmt::format("materials[{}]", i), added.GetError());
  }
  const std::string json = root.dump();
  return writer.Finish(std::string_view(json).substr(1, json.size() - 2));
}

}  // namespace

Result<AssetId> AddMesh(ImportCoordinator& coordinator, std::string_view path, const MeshSource& mesh,
                        Priority priority, ImportCallback on_finished) {
  const Result<Bytes> glb = Guarded([&] { return WriteGlb(mesh, path); });
  if (!glb) return Within(std::string(path), glb.GetError());
  return coordinator.AddSource(path, *glb, priority, on_finished);
}

}  // namespace galley
