#pragma once

#include <array>
#include <string>

#include "galley/level_view.h"

namespace galley::level {

struct NewActor {
  ActorId id;
  std::string name;
  bool is_prefab = false;
  std::string body;  ///< As the file is to have it.
  std::array<double, 3> position{};
};

/// `text` with the actor's lines put in and nothing else changed. They go before the first actor with a
/// greater id, so that two people's additions seldom meet. Fails if `text` is not a level.
Result<std::string> WithActor(std::string_view text, const NewActor& actor);

}  // namespace galley::level
