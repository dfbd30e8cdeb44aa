// The page of `galley watch --ui`. docs/dashboard.md is its manual.
//
// It outlasts any one coordinator, since `watch` opens a new one when its cache changes or .galley is
// deleted. Its methods are for the thread that ticks; requests are answered on others.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include "pipeline/coordinator.h"

namespace galley::dashboard {

/// One coordinator, on show. The coordinator must outlast it, and be closed only once it has gone.
class Showing {
 public:
  /// Waits for the requests that are reading the coordinator.
  virtual ~Showing() = default;

  /// Must hear all that the coordinator's own observer does.
  virtual ImportObserver& Observer() = 0;

  /// Call after each tick.
  virtual void OnTick() = 0;
};

class Dashboard {
 public:
  /// Serves the page at once. With no `port`, takes the first that is free from the default one upward.
  static Result<std::unique_ptr<Dashboard>> Start(const CoordinatorOptions& options,
                                                  std::optional<std::uint16_t> port);
  virtual ~Dashboard() = default;

  virtual std::string Url() const = 0;

  /// Call once `coordinator` has scanned, and before it ticks. One at a time.
  virtual std::unique_ptr<Showing> Show(ProjectCoordinator& coordinator) = 0;
};

}  // namespace galley::dashboard
