// Reads the custom properties that exporters put in the `extra` of a node or a material.
#pragma once

#include "kinds/mesh/worker/collada/document.h"

namespace galley::mesh::collada {

/// Adds those of `owner` whose names `properties` does not have yet.
void ReadProperties(Document& document, Element owner, std::vector<CanonicalParameter>& properties);

}  // namespace galley::mesh::collada
