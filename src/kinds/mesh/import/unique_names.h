#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace galley::mesh {

/// Makes names distinct and printable. The first to ask for a name gets it, later ones get "name.2" and so
/// on, and empty ones are treated as asking last for `fallback`. So a name that only one item has never
/// depends on the others.
std::vector<std::string> UniqueNames(std::vector<std::string> names, std::string_view fallback);

}  // namespace galley::mesh
