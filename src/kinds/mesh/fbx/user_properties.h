// The custom properties that an artist has put on an object.
#pragma once

#include "kinds/material/canonical.h"
#include "kinds/mesh/fbx/document.h"

namespace galley::mesh::fbx {

/// Adds the object's custom properties, except for any whose name is there already, and marks them as read.
void AddUserProperties(const Object& object, std::vector<CanonicalParameter>& properties);

}  // namespace galley::mesh::fbx
