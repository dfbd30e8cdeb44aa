// The tables [cache] and [farm] of galley.toml. The manual's tables, in docs/teams.md, are made from these
// declarations.
#pragma once

#include "pipeline/config/config_fields.h"

namespace galley {

inline constexpr std::array<std::string_view, 2> kCacheModeNames = {"read-write", "read-only"};

struct CacheConfig : ConfigFields {
  std::string url = Text("url", Unset{"no cache"}, "The folder or server of the shared cache.").value_or("");
  std::string mode{kCacheModeNames.at(
      Choice<std::size_t>("mode", 0, kCacheModeNames, "Whether this checkout uploads what it cooks."))};
  std::chrono::seconds timeout =
      Seconds("timeout_seconds", 5, "How long a cook waits for a cache that is slow or silent.");
};

struct FarmConfig : ConfigFields {
  std::string job = Text("job", "galley", "The name of the job that Nomad dispatches.");
  std::optional<std::uint32_t> workers = Integer<std::uint32_t>(
      "workers", Unset{"one for each ready client"}, kPositive, "How many batches can run at once.");
  std::chrono::seconds queue_time = Seconds("queue_seconds", 60, "How long to wait while no batch runs.");
  std::chrono::seconds batch_time = Seconds("batch_seconds", 1800, "How long one batch may take.");
};

struct TeamConfig {
  CacheConfig cache;
  FarmConfig farm;
};

}  // namespace galley
