// A mesh that an editor has made in memory, on its way to being a source like any other. Link galley::kinds.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "galley/import_coordinator.h"
#include "galley/material_view.h"

namespace galley {

/// Triangles in one material, in glTF's space: metres, Y up, counter-clockwise, UV origin top left.
struct MeshSurface {
  std::string part;                       ///< Surfaces with the same name are one part.
  std::optional<std::uint32_t> material;  ///< An index into `MeshSource::materials`.
  std::vector<std::array<float, 3>> positions;

  // Each of these is empty, or has a value for every position.
  std::vector<std::array<float, 3>> normals;
  std::vector<std::array<float, 2>> uvs;
  std::vector<std::array<float, 4>> colors;  ///< Linear RGBA, from 0 to 1.

  std::vector<std::uint32_t> indices;  ///< Three for each triangle.
};

struct MeshMaterial {
  std::string name;
  MaterialFactors factors;
  AlphaMode alpha_mode = AlphaMode::kOpaque;
  bool double_sided = false;

  /// Paths in the project, by role: "base_color", "metallic_roughness", "normal", "occlusion" or "emissive".
  std::map<std::string, std::string> textures;
};

struct MeshSource {
  std::vector<MeshSurface> surfaces;
  std::vector<MeshMaterial> materials;
};

/// Writes `mesh` as a new .glb at `path`, as `ImportCoordinator::AddSource` does, and returns its id. A mesh
/// that is not valid is refused before anything is written. The same mesh always gives the same bytes.
Result<AssetId> AddMesh(ImportCoordinator& coordinator, std::string_view path, const MeshSource& mesh,
                        Priority priority = Priority::kImmediate, ImportCallback on_finished = {});

}  // namespace galley
