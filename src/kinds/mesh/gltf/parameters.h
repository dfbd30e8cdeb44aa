// Turns free-form JSON into named values: a material's extensions, and the `extras` of anything.
//
// Each name is the path to a value, as in "KHR_materials_clearcoat.clearcoatNormalTexture.scale". An array of
// up to four numbers is one value, and the items of any other array are named by their indices.
#pragma once

#include <utility>

#include "kinds/material/canonical.h"
#include "kinds/mesh/gltf/json.h"
#include "kinds/mesh/import/model_builder.h"

namespace galley::mesh::gltf {

/// An extension's own name is a flag, since one may have no members.
struct ExtensionMembers {
  std::vector<CanonicalParameter> parameters;
  std::vector<std::pair<std::string, Json>> textures;
  bool some_left_out = false;
};

/// Leaves out the extensions that a material has fields for.
ExtensionMembers FlattenExtensions(const Json& extensions);

/// Returns the custom properties in the `extras` of `owner`, less the member `except`. Warns through `model`
/// if they are too many to keep.
std::vector<CanonicalParameter> ReadExtras(const Json& owner, ModelBuilder& model,
                                           std::string_view except = {});

/// Appends `more` to `properties`. One whose name is taken gets `prefix` before it, so that both are kept.
void MergeProperties(std::vector<CanonicalParameter> more, std::string_view prefix,
                     std::vector<CanonicalParameter>& properties);

}  // namespace galley::mesh::gltf
