// Which cache is meant, and how to reach it. Secrets come only from the environment.
#pragma once

#include "pipeline/config/project_config.h"
#include "remote/cache/transport.h"

namespace galley::remote {

/// The options from the command line. Each is empty if it was not given.
struct CacheChoice {
  std::string url;
  std::string mode;
};

struct CacheAddress {
  std::string shown;  ///< The address as messages show it, which holds no secret.
  bool is_writable = true;
  std::chrono::milliseconds timeout{};
  std::unique_ptr<Transport> transport;
};

/// The command line wins, then the environment, then galley.toml, whose relative path starts at `project`.
/// Works out which cache to use, without contacting it. Returns nothing if there is none.
Result<std::optional<CacheAddress>> ResolveCache(const CacheChoice& choice, const CacheConfig& config,
                                                 const DiskPath& project);

}  // namespace galley::remote
