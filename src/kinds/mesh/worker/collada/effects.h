// Turns an effect of Collada's common profile into metal and roughness.
#pragma once

#include <functional>

#include "kinds/mesh/worker/collada/images.h"

namespace galley::mesh::collada {

/// Takes the name by which a map asks for its UVs, and returns which of the mesh's sets that is.
using UvChooser = std::function<std::size_t(std::string_view)>;

/// Reads the effect of a `material` element.
SourceMaterial ReadEffect(Document& document, Element material, std::string name, Images& images,
                          const UvChooser& choose_uvs);

}  // namespace galley::mesh::collada
