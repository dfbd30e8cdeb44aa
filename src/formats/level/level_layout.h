// The cooked level. Its properties are a config whose root is an array: the level's own, then each actor's.
//
// From version 2 on, Additions follows the header.
#pragma once

#include "formats/record_table.h"
#include "galley/level_view.h"

namespace galley::level_layout {

inline constexpr std::uint32_t kNoSlot = 0xffffffff;

using BakeSlots = std::array<std::uint32_t, 4>;  ///< In the order of LevelBake.
inline constexpr BakeSlots kNoBakes = {kNoSlot, kNoSlot, kNoSlot, kNoSlot};

struct Actor {
  ActorId id;
  ByteTable name;
  JointTransform transform;
  std::uint32_t mesh = kNoSlot;
  std::uint32_t prefab = kNoSlot;
  std::uint32_t is_static = 1;
};

/// The members are those of LevelLight.
struct Light {
  LightType type = LightType::kPoint;
  std::uint16_t is_baked = 1;
  std::array<float, 3> color{};
  float intensity = 0;
  std::array<float, 3> position{};
  std::array<float, 3> direction{};
  float radius = 0;
  float range = 0;
};

/// A level that has nothing for Additions is written in this version, so that its bytes stay as they were.
inline constexpr std::uint32_t kVersionWithoutAdditions = 1;

struct Header {
  FormatTag tag = {{'G', 'L', 'V', 'L'}, 2};
  std::uint32_t file_size = 0;
  Space space;
  BakeSlots bakes = kNoBakes;
  RecordTable<Actor> actors;
  RecordTable<Light> lights;
  ByteTable properties;
};

struct ActorAdditions {
  std::uint8_t is_visible = 1;
  std::uint8_t collides = 1;
  std::uint8_t casts_shadow = 1;
  std::uint8_t shapes_navigation = 1;
  std::uint32_t collision = kNoSlot;
  std::uint32_t light = kNoSlot;   ///< An index of the lights.
  std::uint32_t camera = kNoSlot;  ///< An index of the cameras.

  /// Returns what an actor has in a file of version 1.
  static ActorAdditions Implied(const Actor& actor) { return {.shapes_navigation = actor.is_static != 0}; }

  friend bool operator==(const ActorAdditions&, const ActorAdditions&) = default;
};

struct LightAdditions {
  float inner_angle = 0;
  float outer_angle = 0;
  std::array<float, 3> width{};
  std::array<float, 3> height{};
};

/// The first two tables have a record for each actor, and for each light.
struct Additions {
  RecordTable<ActorAdditions> actors;
  RecordTable<LightAdditions> lights;
  RecordTable<LevelCamera> cameras;
};

static_assert(sizeof(Header) == 56 && sizeof(Actor) == 76 && sizeof(Light) == 52);
static_assert(sizeof(Additions) == 24 && sizeof(ActorAdditions) == 16 && sizeof(LightAdditions) == 32 &&
              sizeof(LevelCamera) == 48);

}  // namespace galley::level_layout
