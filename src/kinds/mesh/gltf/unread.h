// Reports what a glTF holds that the reader has not used.
#pragma once

#include "kinds/mesh/gltf/scene.h"

namespace galley::mesh::gltf {

/// Reports the further scenes, and the meshes that no scene shows. `nodes` says what became of each node.
void ReportOutsideScene(const Json& root, const SceneRead& scene_read, ModelBuilder& model);

/// Reports each member and extension that nothing has asked for, unless it cannot affect the result. Call it
/// last.
void ReportUnread(const Json& root, ModelBuilder& model);

}  // namespace galley::mesh::gltf
