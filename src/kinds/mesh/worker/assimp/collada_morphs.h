// Assimp 5.2 refuses any Collada file that has a morph. So morphs are taken out of the text, their targets
// are read as the meshes of extra nodes, and those are then made into shapes.
#pragma once

#include <assimp/scene.h>

#include <string>
#include <vector>

namespace galley::assimp {

struct ColladaMorph {
  std::string mesh;  ///< Like the targets, a geometry's id.
  std::vector<std::string> targets;
  std::vector<float> weights;
  bool is_relative = false;
};

std::vector<ColladaMorph> TakeMorphs(std::string& text);

/// Also takes the extra nodes out of the scene.
void AttachMorphs(const std::vector<ColladaMorph>& morphs, const aiScene& scene);

}  // namespace galley::assimp
