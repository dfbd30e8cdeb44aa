// The worker tasks that read models.
#include "base/try.h"
#include "kinds/mesh/worker/assimp/reader.h"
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
  using mesh::kAssimpTask, mesh::kBlenderTask, mesh::kDracoGltfTask;
  return {
      {kDracoGltfTask.name, kDracoGltfTask.version,
       [](ByteSpan, WorkerContext& worker) { return Packed(ReadDracoGltf(*worker.Import())); }},
      {kAssimpTask.name, kAssimpTask.version,
       [](ByteSpan, WorkerContext& worker) { return Packed(ReadWithAssimp(*worker.Import())); }},
      {mesh::kColladaTask.name, mesh::kColladaTask.version,
       [](ByteSpan, WorkerContext& worker) { return Packed(mesh::collada::ReadCollada(*worker.Import())); }},
      {kBlenderTask.name, kBlenderTask.version,
       [](ByteSpan, WorkerContext& worker) { return Packed(ReadWithBlender(worker)); }}};
}

}  // namespace galley
