// The animations that Assimp reads from Collada, as clips.
#pragma once

#include <assimp/scene.h>

#include <map>
#include <set>

#include "kinds/mesh/import/model_builder.h"

namespace galley::assimp {

struct ClipTarget {
  std::vector<mesh::NodeIndex> nodes;  ///< Several, if the node is instanced.
  std::vector<std::uint32_t> morph_targets;
};

/// By Assimp's name for the node.
using ClipTargets = std::map<std::string_view, ClipTarget>;

enum class Timelines : std::uint8_t {
  kShared,    ///< All the animations play together, and are one clip.
  kSeparate,  ///< Each is a clip.
};

std::set<std::string_view> AnimatedNodes(const aiScene& scene);

/// A clip starts at its first key.
Status ReadClips(const aiScene& scene, const ClipTargets& targets, Timelines timelines,
                 mesh::ModelBuilder& model);

}  // namespace galley::assimp
