// A level as its importer writes it, in canonical space, and what it gives each of its bakes.
#pragma once

#include "formats/level/level_layout.h"
#include "steps/packing.h"

namespace galley::level {

using level_layout::kNoSlot;

/// Spellings, in the order of LightType.
inline constexpr std::array kLightTypes = {"sun", "point", "sky"};

struct CanonicalActor {
  ActorId id;
  std::string name;
  JointTransform transform;
  std::uint32_t mesh = kNoSlot;
  std::uint32_t prefab = kNoSlot;
  bool is_static = true;
  float lightmap_scale = 1;  ///< Zero if it only casts shadows.
};

struct CanonicalLevel {
  std::vector<CanonicalActor> actors;  ///< In order of id.
  std::vector<LevelLight> lights;
  Bytes properties;
  level_layout::BakeSlots bakes = level_layout::kNoBakes;
};

/// Only what can shape the bake, so that nothing else makes it run.
struct BakeRecipe {
  CanonicalLevel level;
  Settings settings;  ///< Those of its table in the level's file, with every default filled in.

  /// For the grid: each actor's tile.
  std::vector<std::uint32_t> tiles;
  std::uint32_t tile_count = 0;

  double Number(std::string_view name) const { return settings.Get<double>(name).value_or(0); }
};

void Fields(auto& visit, Is<CanonicalActor> auto& actor) {
  visit(actor.id, actor.name, actor.transform, actor.mesh, actor.prefab, actor.is_static,
        actor.lightmap_scale);
}

void Fields(auto& visit, Is<CanonicalLevel> auto& level) {
  visit(level.actors, level.lights, level.properties, level.bakes);
}

void Fields(auto& visit, Is<BakeRecipe> auto& recipe) {
  visit(recipe.level, recipe.settings, recipe.tiles, recipe.tile_count);
}

}  // namespace galley::level
