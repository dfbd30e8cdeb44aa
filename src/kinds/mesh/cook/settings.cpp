#include "kinds/mesh/cook/settings.h"

#include "base/try.h"
#include "formats/mesh/mesh_layout.h"
#include "geometry/engine_space.h"
#include "kinds/mesh/unwrap/lightmap_uvs.h"

namespace galley::mesh {

std::vector<SettingSpec> MeshSettings::Specs() {
  using enum SettingType;
  std::vector<SettingSpec> specs = {
      {.name = "position_error", .type = kNumber, .min = 0, .max = 1},
      {.name = "uv_error", .type = kNumber, .min = 0, .max = 1},
      {.name = "normal_error", .type = kNumber, .min = 0, .max = 90},
      {.name = "vertex_layout"},
      {.name = "lods", .type = kInteger, .min = 1, .max = kMaxSlices},
      {.name = "lod_ratio", .type = kNumber, .min = 0.05, .max = 0.9},
      {.name = "lod_error", .type = kNumber, .min = 0, .max = 1},
      {.name = "lock_borders", .type = kBool},
      {.name = std::string(kLightmapUvs), .type = kBool},
      {.name = "meshlets", .type = kBool},
      {.name = "meshlet_vertices", .type = kInteger, .min = 3, .max = mesh_layout::kMaxMeshletVertices},
      {.name = "meshlet_triangles", .type = kInteger, .min = 4, .max = 512}};
  std::ranges::move(SpaceSettingSpecs(), std::back_inserter(specs));
  return specs;
}

Result<MeshSettings> MeshSettings::From(const Settings& chosen) {
  const auto read_number = [&](std::string_view name, double& number) {
    number = chosen.Get<double>(name).value_or(number);
  };
  const auto read_count = [&](std::string_view name, std::size_t& count) {
    if (const auto value = chosen.Get<std::int64_t>(name)) count = static_cast<std::size_t>(*value);
  };
  MeshSettings settings;
  read_number("position_error", settings.position_error);
  read_number("uv_error", settings.uv_error);
  read_number("normal_error", settings.normal_error);
  read_count("lods", settings.lods.most_levels);
  read_number("lod_ratio", settings.lods.ratio);
  read_number("lod_error", settings.lods.most_error);
  settings.lods.locks_borders = chosen.Get<bool>("lock_borders").value_or(false);
  settings.has_lightmap_uvs = chosen.Get<bool>(kLightmapUvs).value_or(false);
  MeshletSettings meshlets;
  read_count("meshlet_vertices", meshlets.vertices);
  read_count("meshlet_triangles", meshlets.triangles);
  if (chosen.Get<bool>("meshlets").value_or(true)) settings.meshlets = meshlets;
  GALLEY_ASSIGN(settings.space, ChosenSpace(chosen));
  GALLEY_ASSIGN(settings.attributes,
                ParseLayout(chosen.Get<std::string>("vertex_layout").value_or(kDefaultLayout)));
  return settings;
}

const WantedAttribute* MeshSettings::Find(VertexSemantic semantic) const {
  const auto found = std::ranges::find(attributes, semantic, &WantedAttribute::semantic);
  return found == attributes.end() ? nullptr : &*found;
}

}  // namespace galley::mesh
