#include "kinds/mesh/cook/threads.h"

#include <algorithm>
#include <exception>
#include <vector>

namespace galley::mesh {

void Threads::ForEach(std::size_t count, const std::function<void(std::size_t)>& chunk) const {
  struct Outcome {
    bool has_run = false;
    std::exception_ptr failure;  ///< Such as a lack of memory.
  };
  std::vector<Outcome> outcomes(count);
  if (context_ != nullptr && count > 1) {
    context_->ParallelFor(count, [&](std::size_t i) {
      outcomes[i].has_run = true;
      try {
        chunk(i);
      } catch (...) {
        outcomes[i].failure = std::current_exception();
      }
    });
  }
  for (std::size_t i = 0; i < count; ++i) {
    if (outcomes[i].failure) std::rethrow_exception(outcomes[i].failure);
    if (!outcomes[i].has_run) chunk(i);
  }
}

void Threads::ForRuns(std::size_t count, std::size_t length,
                      const std::function<void(std::size_t, std::size_t)>& range) const {
  ForEach((count + length - 1) / length,
          [&](std::size_t run) { range(run * length, std::min(count, (run + 1) * length)); });
}

}  // namespace galley::mesh
