// What the readers of the model formats have in common.
//
// A reader adds a model's meshes, materials and textures to its context, and returns the skeleton and clips
// as a value. The importer makes assets of those, after binding the clips to another file's skeleton if the
// setting `skeleton` asks for that. A reader that needs a library which we do not control is a worker task.
#pragma once

#include "galley/importer.h"
#include "kinds/mesh/import/rig.h"

namespace galley::mesh {

/// The parts of a model that move. The skeleton is empty if nothing in the model can.
struct ModelRig {
  CanonicalSkeleton skeleton;
  std::vector<Rig::Clip> clips;
  bool has_mesh = false;  ///< Without a mesh, the model's main asset is its first clip, or else its skeleton.

  bool IsEmpty() const { return skeleton.joints.empty() && skeleton.weights.empty(); }
};

void Fields(auto& visit, Is<Rig::Clip> auto& clip) {
  visit(clip.name, clip.duration, clip.tracks);
}

void Fields(auto& visit, Is<ModelRig> auto& rig) {
  visit(rig.skeleton, rig.clips, rig.has_mesh);
}

using ModelReader = Result<ModelRig> (*)(ImportContext& context);

// Each of these tasks runs a reader, and gives a packed ModelRig. Its version is that of its importer.
inline constexpr WorkerTask kDracoGltfTask{"gltf", 7};
inline constexpr WorkerTask kColladaTask{"collada", 4};
inline constexpr WorkerTask kBlenderTask{"blender", 5};

Result<ModelRig> ReadInWorker(const WorkerTask& task, ImportContext& context);

/// Returns the program that the reader of `.blend` files runs.
Tool BlenderTool();

}  // namespace galley::mesh
