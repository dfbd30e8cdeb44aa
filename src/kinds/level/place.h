#pragma once

#include <array>
#include <string>

#include "galley/level_view.h"
#include "galley/module.h"
#include "kinds/placements/update.h"

namespace galley::level {

struct NewActor {
  ActorId id;
  std::string name;
  bool is_prefab = false;
  std::string body;  ///< The mesh or prefab, as it is to be written in the file.
  std::array<double, 3> position{};
};

/// Returns `text` with the actor's lines put in and nothing else changed. They go before the first actor with
/// a greater id, so that two people's additions seldom meet. Fails if `text` is not a level whose bakes are
/// all among `modules`.
Result<std::string> WithActor(std::string_view text, const NewActor& actor, std::span<const Module> modules);

/// Places or updates the objects of a scene in a level. Fails as `WithActor` does.
Result<placements::SceneUpdate> WithScene(std::string_view text, const placements::PlacedScene& scene,
                                          std::span<const Module> modules);

/// One table of a level's [[scenes]].
struct SceneName {
  AssetId placements;  ///< The id of the model's sub-asset that has its objects.
  std::string collection;
  std::string model_text;  ///< The reference to that sub-asset, as the level writes it.
};

Result<std::vector<SceneName>> ScenesOf(std::string_view text, std::span<const Module> modules);

}  // namespace galley::level
