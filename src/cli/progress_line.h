#pragma once

#include <chrono>
#include <optional>
#include <string>

#include "galley/import_coordinator.h"

namespace galley::cli {

/// A cook's progress on standard error: a bar with an estimate on a terminal, a plain line now and then
/// elsewhere, and nothing for a cook that ends at once.
class ProgressLine {
 public:
  ProgressLine();

  void Update(const ImportProgress& progress);

  /// Shown for as long as its news keeps coming.
  void SetJob(std::string_view path, float fraction);

  /// Call before printing anything else.
  void Clear();

 private:
  using Clock = std::chrono::steady_clock;

  std::optional<unsigned> width_;
  Clock::time_point start_ = Clock::now();
  Clock::time_point last_drawn_ = start_;
  std::size_t done_before_ = 0;  ///< When the pipeline was last idle.
  std::string job_;
  Clock::time_point job_time_;
  bool on_screen_ = false;
};

/// Ticks, after waiting a moment for something to do, and shows how far things are.
void Pump(ImportCoordinator& coordinator, ProgressLine& progress);

}  // namespace galley::cli
