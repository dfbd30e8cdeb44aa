// A bake is a kind that is made from the actors of a level, such as a navmesh or a lightmap. A table in the
// level's file switches it on, and it becomes the sub-asset `<level>#<kind>/baked`, which loads with the
// level. Link galley::kinds. docs/bakes.md is the manual.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "galley/cooker.h"
#include "galley/level_view.h"

namespace galley {

/// Says which of a level's actors a bake is made from, and which of their triangles.
enum class BakeSubject : std::uint8_t {
  kSurfaces,    ///< The meshes of the static actors that are visible or cast shadows.
  kColliders,   ///< The static actors that collide: their collision shapes, or else their meshes.
  kNavigation,  ///< The actors that shape navigation: their collision shapes, or else their meshes.
  kEverything,  ///< The meshes of all actors.
};

/// Tells the importer of levels about a bake. Put it in `Module::bake`.
struct LevelBakeInfo {
  std::string table;  ///< The name of the table that switches the bake on, as in "navmesh".
  std::string help;   ///< Says what the bake makes, in a sentence.

  /// The keys of that table, usually from `SpecsOf`. galley adds the key `enabled`.
  std::vector<SettingSpec> keys;

  /// If true, the bake gets the baked lights and each actor's `lightmap_scale`, and runs again when they
  /// change.
  bool uses_lighting = false;

  /// What the bake requests of each mesh whose actor has a `lightmap_scale` above zero.
  Settings mesh_request;

  /// For one of galley's first four bakes, the value by which `LevelView::BakeSlot` finds it. A game finds
  /// any other bake by its name.
  std::optional<LevelBake> listed_as;

  BakeSubject subject = BakeSubject::kSurfaces;
};

/// Returns the part of `Cooker::Info` that every bake needs: its name, the kinds that it reads, and in
/// `libraries` the version of the code that fits collision shapes. Add to that text, and do not replace it.
StepInfo BakeStepInfo(std::string_view kind);

/// What `LevelBakeInfo::subject` picks from a level, with every prefab opened out and collision shapes as
/// triangles. It is in canonical space: metres, Y up, right-handed, with counter-clockwise faces.
struct BakeGeometry {
  struct Mesh {
    std::vector<std::array<float, 3>> positions;
    std::vector<std::uint32_t> indices;  ///< Three indices of `positions` for each triangle.
  };

  struct Instance {
    ActorId id;
    std::size_t mesh = 0;  ///< An index of `meshes`.
    Matrix3x4 to_level{};
  };

  Settings keys;  ///< The values in the bake's table, for `ReadSettings`.
  std::vector<Mesh> meshes;
  std::vector<Instance> instances;
  std::vector<LevelLight> lights;  ///< The baked lights, if `LevelBakeInfo::uses_lighting` is set.
};

/// Reads the level that a bake's cook job is for.
Result<BakeGeometry> ReadBakeGeometry(CookContext& context);

}  // namespace galley
