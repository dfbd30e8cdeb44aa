// The worker task that traces a lightmap. kinds/lightmap/trace_job.h describes its input and output.
#include <atomic>

#include "base/try.h"
#include "kinds/lightmap/worker/patch.h"

namespace galley::bake {
namespace {

Result<Bytes> TraceLightmap(ByteSpan packed_job, WorkerContext& context) {
  constexpr std::uint64_t kReports = 10000;
  const std::optional<TraceJob> job = Unpack<TraceJob>(packed_job);
  if (!job)
    return Error{ErrorCode::kSystem, "galley-worker cannot read its job", "install both from the same build"};
  GALLEY_ASSIGN(const auto scene, RayScene::Build(*job));
  const Lighting lighting(*job, *scene);
  const std::size_t page_texels = std::size_t{job->page_side} * job->page_side;
  std::vector<HalfPixel> texels(page_texels * job->page_count, {0, 0, 0, kHalfOne});
  std::uint64_t total = 0;
  for (const TracedInstance& instance : job->instances) total += std::uint64_t{instance.side} * instance.side;

  std::atomic<std::uint64_t> done = 0;
  context.ParallelFor(job->instances.size(), [&](std::size_t index) {
    const TracedInstance& instance = job->instances[index];
    if (instance.side == 0) return;
    Patch patch(job->meshes[instance.mesh], instance);
    context.ParallelFor(instance.side, [&](std::size_t y) {
      patch.LightRow(static_cast<std::uint32_t>(y), lighting);
      const std::uint64_t now = done += instance.side;
      if (now * kReports / total != (now - instance.side) * kReports / total)
        context.SetProgress(static_cast<float>(now) / static_cast<float>(total));
    });
    patch.Finish(std::span(texels).subspan(instance.page * page_texels), job->page_side);
  });
  const ByteSpan bytes = BytesOf(texels);
  return Bytes(bytes.begin(), bytes.end());
}

}  // namespace
}  // namespace galley::bake

namespace galley {

std::vector<WorkerTask> LightmapWorkerTasks() {
  return {{bake::kTraceTask.name, bake::kTraceTask.version, bake::TraceLightmap}};
}

}  // namespace galley
