// Spreads the loops of a mesh's cook over the pipeline's threads.
#pragma once

#include <cstddef>
#include <functional>

#include "galley/job.h"

namespace galley::mesh {

/// Unlike `JobContext::ParallelFor`, these loops always run to their end, even in a job that is cancelled,
/// because the code after a loop takes what it wrote as indices. The cook looks for cancellation between its
/// stages. How work is divided never depends on the number of threads.
class Threads {
 public:
  /// With no context, all work runs on the caller.
  Threads() = default;
  explicit Threads(JobContext& context) : context_(&context) {}

  void ForEach(std::size_t count, const std::function<void(std::size_t)>& chunk) const;

  /// Calls `range` with the start and the end of each run of `length` numbers below `count`.
  void ForRuns(std::size_t count, std::size_t length,
               const std::function<void(std::size_t, std::size_t)>& range) const;

  /// Calls `each` with every number below `count`. It is for work of some nanoseconds a number.
  void ForItems(std::size_t count, const auto& each) const {
    ForRuns(count, kItemsAtOnce, [&](std::size_t first, std::size_t end) {
      for (std::size_t i = first; i < end; ++i) each(i);
    });
  }

  /// Runs two jobs side by side. The caller takes the first, which should be the longer.
  void Both(const std::function<void()>& first, const std::function<void()>& second) const {
    ForEach(2, [&](std::size_t i) { i == 0 ? first() : second(); });
  }

  bool IsCancelled() const { return context_ != nullptr && context_->IsCancelled(); }

 private:
  static constexpr std::size_t kItemsAtOnce = 32768;

  JobContext* context_ = nullptr;
};

}  // namespace galley::mesh
