// A level as its importer writes it, in canonical space, and what it gives each of its bakes.
#pragma once

#include "formats/level/level_layout.h"
#include "galley/bake.h"
#include "galley/setting_fields.h"
#include "geometry/affine.h"
#include "kinds/placements/spellings.h"
#include "steps/packing.h"

namespace galley::level {

using level_layout::kNoSlot;

using placements::kLightTypes;
using placements::kProjections;

/// See `Actor`.
struct ActorFlags {
  bool is_static = true;
  bool is_visible = true;
  bool collides = true;
  bool casts_shadow = true;
  bool shapes_navigation = true;

  bool IsIn(BakeSubject subject) const;

  /// Returns the flags that an actor of a prefab has where an actor with the flags `outer` places it.
  ActorFlags Within(const ActorFlags& outer) const;
};

struct CanonicalActor {
  ActorId id;
  std::string name;
  JointTransform transform;
  std::uint32_t mesh = kNoSlot;
  std::uint32_t prefab = kNoSlot;
  std::uint32_t collision = kNoSlot;  ///< The actor's own shapes, which take the place of its mesh's.
  ActorFlags flags;
  float lightmap_scale = 1;            ///< This is zero if the actor gets no lightmap.
  std::optional<std::uint32_t> light;  ///< An index of the level's lights.
  std::optional<LevelCamera> camera;
};

struct CanonicalLevel {
  std::vector<CanonicalActor> actors;  ///< The actors are sorted by id.
  std::vector<LevelLight> lights;
  Bytes properties;
  level_layout::BakeSlots bakes = level_layout::kNoBakes;
};

/// The keys of a level's table [tiles]. The importer of levels needs them too, since it cuts the tiles.
struct TileKeys : SettingFields {
  float size = Number<float>("size", 32, {1, 1e6}, "The length of a tile's side, in metres.");
};

/// The product of a bake. It holds only what can affect that bake, so that no other edit makes it run.
struct BakeRecipe {
  CanonicalLevel level;
  BakeSubject subject = BakeSubject::kSurfaces;  ///< Every actor of `level` is in it.
  Settings keys;  ///< The values in the bake's table in the level's file, with every default filled in.

  /// Only the tile grid's recipe has these: the index of each actor's tile, and the number of tiles.
  std::vector<std::uint32_t> tiles;
  std::uint32_t tile_count = 0;
};

/// Returns the light as it is after `transform`. Its intensity, radius and range do not scale.
LevelLight MovedBy(LevelLight light, const Affine& transform);

void Fields(auto& visit, Is<CanonicalActor> auto& actor) {
  visit(actor.id, actor.name, actor.transform, actor.mesh, actor.prefab, actor.collision, actor.flags,
        actor.lightmap_scale, actor.light, actor.camera);
}

void Fields(auto& visit, Is<CanonicalLevel> auto& level) {
  visit(level.actors, level.lights, level.properties, level.bakes);
}

void Fields(auto& visit, Is<BakeRecipe> auto& recipe) {
  visit(recipe.level, recipe.subject, recipe.keys, recipe.tiles, recipe.tile_count);
}

}  // namespace galley::level
