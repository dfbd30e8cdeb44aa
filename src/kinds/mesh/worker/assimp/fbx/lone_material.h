// Assimp reads only the materials of a mesh's first instance, and its option to read them all fails on every
// file. So another instance's material is put in a small file of its own.
#pragma once

#include <string>

#include "kinds/mesh/worker/assimp/fbx/document.h"

namespace galley::fbx {

/// A text FBX of one triangle in `material`. It names the material's images, and embeds none.
std::string FileWithOnly(const Document& document, const Object& material);

}  // namespace galley::fbx
