#pragma once

#include "dashboard/http/server.h"
#include "galley/result.h"

namespace galley::dashboard {

/// A server that has its port, and does not answer yet.
struct Listener {
  std::unique_ptr<HttpServer> server;
  std::uint16_t port = 0;
};

/// Loads galley-http. With no `port`, takes the first that is free from the default one upward.
Result<Listener> Listen(std::optional<std::uint16_t> port);

}  // namespace galley::dashboard
