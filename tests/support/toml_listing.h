// Compares two ways of parsing TOML.
#pragma once

#include <toml++/toml.h>

#include <optional>
#include <sstream>
#include <string>

namespace galley::test {

/// Writes every key, type, value and line in and below `node`.
inline void ListToml(const toml::node& node, std::ostream& out) {
  out << node.type() << " at line " << node.source().begin.line << " (";
  if (const toml::table* table = node.as_table()) {
    for (const auto& [key, child] : *table) ListToml(child, out << '\n' << key.str() << ": ");
  } else if (const toml::array* array = node.as_array()) {
    for (const toml::node& item : *array) ListToml(item, out);
  } else {
    node.visit([&](const auto& value) { out << value; });
  }
  out << ')';
}

/// The listing of the table that `parse` returns, or nothing if it refuses its text.
std::optional<std::string> TomlListing(const auto& parse) {
  try {
    std::ostringstream out;
    ListToml(parse(), out);
    return out.str();
  } catch (const toml::parse_error&) {
    return std::nullopt;
  }
}

}  // namespace galley::test
