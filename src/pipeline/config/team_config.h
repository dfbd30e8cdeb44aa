// The tables [cache] and [farm] of galley.toml. The manual's tables, in docs/teams.md, are made from these
// declarations.
#pragma once

#include "base/try.h"
#include "pipeline/config/config_fields.h"

namespace galley {

/// Fails unless `mode` is "read-write" or "read-only".
inline Status CheckCacheMode(const std::string& mode) {
  if (mode == "read-write" || mode == "read-only") return {};
  return Invalid("the cache's mode cannot be \"" + mode + '"', R"(it takes "read-write" or "read-only")");
}

struct CacheConfig : ConfigFields {
  std::string url = Text("url", Unset{"no cache"}, "The folder or server of the shared cache.").value_or("");
  /// Any word is read here, since a wrong one is an error only to a command that would use it for a cache.
  std::string mode = TextWithSchema("mode", "read-write", R"({"enum": ["read-write", "read-only"]})",
                                    "Whether this checkout uploads what it cooks.");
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
