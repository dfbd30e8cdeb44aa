#pragma once

#include <array>
#include <string>

#include "galley/level_view.h"
#include "galley/module.h"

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

}  // namespace galley::level
