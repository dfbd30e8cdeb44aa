// Adds a model's meshes to its import, each with its collision shapes.
#pragma once

#include <set>

#include "kinds/mesh/import/assemble.h"
#include "kinds/mesh/import/settings.h"
#include "kinds/mesh/import/source_materials.h"

namespace galley::mesh {

/// Returns what each material is made of: what the setting `surfaces` says, or else its custom property
/// `surface`, or else its name.
std::vector<std::string> SurfaceNamesOf(std::span<const SourceMaterial> materials,
                                        const CollisionSettings& settings);

/// What the meshes of one model have in common.
struct MeshMaterials {
  std::vector<MaterialUse> uses;           ///< For each material that is drawn.
  std::vector<std::string> surface_names;  ///< For each of those.
  std::vector<std::string>
      collider_surfaces;  ///< For the `material` of each of the model's collider surfaces.
};

class MeshAssets {
 public:
  MeshAssets(ImportContext& context, const CollisionSettings& settings, MeshMaterials materials);

  /// Returns the name of the slot of each material.
  std::span<const std::string> SlotNames() const { return slot_names_; }

  /// Returns `wanted`, with an ordinal if a mesh, a skeleton or a collision asset has that name already.
  std::string FreeName(const std::string& wanted);

  /// Adds a mesh, and its collision under the same name. The main mesh's collision is called "collision".
  /// Returns what an actor places, which is the collision if there are no triangles, and nothing if there is
  /// neither.
  Result<std::optional<placements::Body>> Add(const std::string& name, AssembledMesh assembled,
                                              const std::optional<Reference>& skeleton);

  /// Warns of the names in `collision_of` that no mesh has.
  void WarnOfUnusedNames() const;

 private:
  Result<collision::CanonicalCollision> CollisionOf(const std::string& name, AssembledMesh& assembled) const;
  void AddMesh(const std::string& name, const CanonicalMesh& mesh, const std::optional<Reference>& skeleton,
               const Reference& collision);

  ImportContext& context_;
  const CollisionSettings& settings_;
  MeshMaterials materials_;
  std::vector<std::string> slot_names_;
  std::map<std::string, std::size_t> material_of_slot_;
  std::set<std::string> taken_ = {"collision", "skeleton"};
};

}  // namespace galley::mesh
