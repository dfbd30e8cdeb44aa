// Parses large TOML files in time that is proportional to their size.
//
// toml++ keeps a list of the tables that dotted keys made, another of those that headers implied, and a third
// of the arrays of tables. It searches a list from its start whenever a key or header passes through such a
// table. A level with a dotted key in each actor therefore takes time that grows with the square of its size.
//
// So toml++ is given text in which there is nothing to list (see toml_flatten.h). It still checks the syntax
// and reads every value. The values are then moved to the places that the real keys name, and TOML's rules
// against defining a table twice are checked here, with a hash table.
#pragma once

#include <toml++/toml.h>

#include <string_view>

namespace galley {

/// With fewer headers and dotted keys than this, the lists of toml++ are too short to matter.
inline constexpr std::size_t kFewestPathsToFlatten = 512;

/// Gives what `toml::parse` gives, and throws `toml::parse_error` as it does. Each node has its right line.
/// In a file that is flattened, columns are wrong on a line that has a dotted key.
/// It recurses as deep as the text nests, so check `TomlDepth` first.
toml::table ParseTomlInLinearTime(std::string_view text, std::size_t fewest_paths = kFewestPathsToFlatten);

}  // namespace galley
