// Custom properties that a file holds as text.
#pragma once

#include "kinds/material/canonical.h"

namespace galley::mesh::classic {

/// Adds a property, unless one has its name. `type` may be "bool" or "string". With any other, the value
/// itself shows whether it is a flag, numbers or text.
void AddTextProperty(std::string_view name, std::string_view type, std::string_view value,
                     std::vector<CanonicalParameter>& properties);

/// 3ds Max has a box of free text for each object. By custom each line is "name = value", or only a name.
void AddMaxProperties(std::string_view text, std::vector<CanonicalParameter>& properties);

}  // namespace galley::mesh::classic
