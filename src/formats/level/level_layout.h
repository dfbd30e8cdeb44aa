// The cooked level. Its properties are a config whose root is an array: the level's own, then each actor's.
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

struct Header {
  FormatTag tag = {{'G', 'L', 'V', 'L'}, 1};
  std::uint32_t file_size = 0;
  Space space;
  BakeSlots bakes = kNoBakes;
  RecordTable<Actor> actors;
  RecordTable<LevelLight> lights;
  ByteTable properties;
};
static_assert(sizeof(Header) == 56 && sizeof(Actor) == 76 && sizeof(LevelLight) == 52);

}  // namespace galley::level_layout
