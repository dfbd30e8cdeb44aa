#pragma once

#include "codecs/image.h"
#include "galley/job.h"

namespace galley {

/// Calls `work` with each of several spans that together cover `pixels`, on the job's threads.
template <typename P>
void ForEachRun(std::span<P> pixels, JobContext& context, const auto& work) {
  constexpr std::size_t kRun = (std::size_t{1} << 21U) / sizeof(P);
  context.ParallelFor((pixels.size() + kRun - 1) / kRun, [&](std::size_t run) {
    work(pixels.subspan(run * kRun, std::min(kRun, pixels.size() - run * kRun)));
  });
}

}  // namespace galley
