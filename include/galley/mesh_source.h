// Lets an editor save a mesh that it has made in memory as a source of the project. Link galley::kinds.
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

/// Triangles that share one material. They are in glTF's space: metres, Y up, counter-clockwise faces, and
/// the UV origin at the top left.
struct MeshSurface {
  std::string part;                       ///< Surfaces with the same part name form one part.
  std::optional<std::uint32_t> material;  ///< An index into `MeshSource::materials`.
  std::vector<std::array<float, 3>> positions;

  // Each of these is empty, or has a value for every position.
  std::vector<std::array<float, 3>> normals;
  std::vector<std::array<float, 2>> uvs;
  std::vector<std::array<float, 4>> colors;  ///< Linear RGBA, from 0 to 1.

  std::vector<std::uint32_t> indices;  ///< Three indices of `positions` for each triangle.
};

struct MeshMaterial {
  std::string name;
  MaterialFactors factors;
  AlphaMode alpha_mode = AlphaMode::kOpaque;
  bool double_sided = false;

  /// Each texture's path in the project, by its role: "base_color", "metallic_roughness", "normal",
  /// "occlusion" or "emissive".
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
