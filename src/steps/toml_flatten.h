// Rewrites TOML text so that it has no dotted keys and no arrays of tables. toml_unflatten.h says why.
//
// Each header and each dotted key is replaced by a plain key of its own, called a stand-in. Nothing else
// changes, so every value stays on its line:
//
//   [[actors]]                    ['!00000000']
//   name = "orc"                  name = "orc"
//   properties.health = 20        '!00000001'= 20
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace galley {

/// What a stand-in replaced.
struct TomlPath {
  enum class Form : std::uint8_t { kKey, kTableHeader, kArrayHeader };

  Form form = Form::kKey;
  std::vector<std::string> names;  ///< At least one, with quotes and escapes resolved.
};

struct FlatToml {
  std::string text;

  /// Stand-ins sort in the order that they have in the text, which is also the order of this list.
  std::vector<TomlPath> paths;

  /// False if a key or a header is malformed. The text from there on is left as it was, so that the parser
  /// reports the mistake.
  bool is_complete = true;
};

/// `text` need not be valid.
FlatToml FlattenToml(std::string_view text);

/// The index in `FlatToml::paths` of a key of completely flattened text. Nothing if the key is no stand-in.
std::optional<std::size_t> IndexOfStandIn(std::string_view key);

}  // namespace galley
