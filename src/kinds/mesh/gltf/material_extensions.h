// A material's extensions as named parameters and textures, whatever the extensions are.
#pragma once

#include <utility>

#include "kinds/material/canonical.h"
#include "kinds/mesh/gltf/json.h"

namespace galley::mesh::gltf {

/// Each name is the path to a value, as in "KHR_materials_clearcoat.clearcoatNormalTexture.scale". An
/// extension's own name is a flag, since one may have no members.
struct ExtensionMembers {
  std::vector<CanonicalParameter> parameters;
  std::vector<std::pair<std::string, Json>> textures;
  bool some_left_out = false;
};

/// Leaves out the extensions that a material has fields for.
ExtensionMembers FlattenExtensions(const Json& extensions);

}  // namespace galley::mesh::gltf
