#pragma once

#include <array>
#include <csignal>

namespace galley::posix {

/// While this lives, Ctrl-C and the other requests to end the process are only noted, on every thread. The
/// last one is delivered when it goes.
class DeferredSignals {
 public:
  DeferredSignals();
  DeferredSignals(const DeferredSignals&) = delete;
  DeferredSignals& operator=(const DeferredSignals&) = delete;
  ~DeferredSignals();

 private:
  static constexpr std::array kSignals = {SIGINT, SIGTERM, SIGHUP, SIGQUIT};

  std::array<struct sigaction, kSignals.size()> earlier_{};
};

}  // namespace galley::posix
