// Reports what a glTF holds that the reader has not used.
#pragma once

#include "kinds/mesh/gltf/scene.h"

namespace galley::mesh::gltf {

inline constexpr Omission kLightsAndCameras{Omission::Weight::kNote,
                                            "lights and cameras are no part of a mesh, and are left out",
                                            "add them to the level, or export the model without them"};

/// Reports the further scenes, and the meshes that no scene shows. `nodes` says what became of each node.
void ReportOutsideScene(const Json& root, std::span<const AddedNode> nodes, ModelBuilder& model);

/// Reports each member and extension that nothing has asked for, unless it cannot affect the result. Call it
/// last.
void ReportUnread(const Json& root, ModelBuilder& model);

}  // namespace galley::mesh::gltf
