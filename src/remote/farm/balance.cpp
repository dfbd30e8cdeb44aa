#include "remote/farm/balance.h"

#include <algorithm>
#include <numeric>
#include <queue>

namespace galley::remote {
namespace {

/// What fetching, starting and sharing any job costs, in the same terms.
constexpr ByteSize kCostOfAnyJob{256U << 10U};

/// A hundred or so large textures: enough to dwarf a batch's overhead, and few enough to lose.
constexpr ByteSize kDearestBatch = Mebibytes(8192);

}  // namespace

std::vector<std::vector<std::size_t>> Balance(std::span<const ByteSize> memories, std::size_t workers) {
  const ByteSize total =
      std::accumulate(memories.begin(), memories.end(), ByteSize{memories.size() * kCostOfAnyJob.bytes});
  workers = std::max<std::size_t>(workers, 1);
  const std::size_t rounds = std::max<std::size_t>(2, total.bytes / kDearestBatch.bytes / workers + 1);
  std::vector<std::vector<std::size_t>> batches(std::min(memories.size(), rounds * workers));

  std::vector<std::size_t> order(memories.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater(), [&](std::size_t job) { return memories[job]; });
  using Load = std::pair<ByteSize, std::size_t>;
  std::priority_queue<Load, std::vector<Load>, std::greater<>> lightest;
  for (std::size_t batch = 0; batch < batches.size(); ++batch) lightest.emplace(ByteSize(), batch);
  for (const std::size_t job : order) {
    const auto [load, batch] = lightest.top();
    lightest.pop();
    batches[batch].push_back(job);
    lightest.emplace(load + memories[job] + kCostOfAnyJob, batch);
  }
  return batches;
}

}  // namespace galley::remote
