// Edits one actor, and leaves alone whatever a person has written in it.
#pragma once

#include "kinds/placements/update.h"

namespace galley::placements {

/// Returns the lines of a new actor, with a blank one after them.
std::string NewActorText(ActorId id, const Object& object, const PlacedScene& scene,
                         std::string_view line_end);

/// Makes the scene's lines of `actor` say what `object` does, and notes that in `update`.
void UpdateActor(const TextItem& actor, const Object& object, const PlacedScene& scene, LevelText& text,
                 SceneUpdate& update);

/// Removes the actor of an object that is gone. If a person has written in it, it only loses its body, light
/// and camera, and this returns false.
bool RemoveActor(const TextItem& actor, LevelText& text);

}  // namespace galley::placements
