// The worker tasks that read models.
#include "base/try.h"
#include "kinds/mesh/worker/blender/reader.h"
#include "kinds/mesh/worker/collada/reader.h"
#include "kinds/mesh/worker/draco_reader.h"

namespace galley {
namespace {

Result<Bytes> Packed(const Result<mesh::ModelRig>& rig) {
  GALLEY_TRY(rig);
  return Pack(*rig);
}

}  // namespace

std::vector<WorkerTask> MeshWorkerTasks() {
  using mesh::kBlenderTask, mesh::kColladaTask, mesh::kDracoGltfTask;
  return {
      {kDracoGltfTask.name, kDracoGltfTask.version,
       [](ByteSpan, WorkerContext& worker) { return Packed(ReadDracoGltf(*worker.Import())); }},
      {kColladaTask.name, kColladaTask.version,
       [](ByteSpan, WorkerContext& worker) { return Packed(mesh::collada::ReadCollada(*worker.Import())); }},
      {kBlenderTask.name, kBlenderTask.version,
       [](ByteSpan, WorkerContext& worker) { return Packed(ReadWithBlender(worker)); }}};
}

}  // namespace galley
