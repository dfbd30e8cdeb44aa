// Works out which actor of a level stands for each object of a scene.
#pragma once

#include "kinds/placements/level_text.h"

namespace galley::placements {

/// One line of a scene's list of objects.
struct ListedObject {
  std::string key;
  ActorId id;
  const TomlEntry* line = nullptr;
  const TextItem* actor = nullptr;  ///< It is null if someone has deleted the actor.
};

/// Returns for each object the index of its line in `listed`, or nothing if it is new.
///
/// An object whose name is its own is known by that name. One that has been renamed, or that shares its name,
/// is known by placing the same thing in the same spot as the actor did when it was last placed.
std::vector<std::optional<std::size_t>> MatchObjects(std::span<const Object> objects,
                                                     std::span<const ListedObject> listed,
                                                     const LevelText& text);

}  // namespace galley::placements
