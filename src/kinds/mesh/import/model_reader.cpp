#include "kinds/mesh/import/model_reader.h"

#include "base/try.h"

namespace galley::mesh {

Result<ModelRig> ReadInWorker(const WorkerTask& task, ImportContext& context) {
  GALLEY_ASSIGN(const Bytes packed, context.RunInWorker(task, {}, &context));
  if (std::optional<ModelRig> rig = Unpack<ModelRig>(packed)) return *std::move(rig);
  return Error{ErrorCode::kSystem, "the answer of galley-worker cannot be read",
               "install galley and galley-worker from the same build"};
}

Tool BlenderTool() {
  return {"Blender", "blender", "GALLEY_BLENDER", "Blender ", "export the file in another format"};
}

}  // namespace galley::mesh
