#include "steps/toml_depth.h"

#include <algorithm>
#include <vector>

#include "steps/toml_text.h"

namespace galley {

std::size_t TomlDepth(std::string_view text) {
  std::size_t deepest = 0;
  std::size_t table = 0;  // Of the last header.
  std::size_t depth = 0;
  std::vector<std::size_t> open;  // Of each bracket that is not closed.
  bool in_header = false;
  bool in_value = false;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char letter = text[at];
    if (letter == '"' || letter == '\'') {
      at = EndOfTomlString(text, at);
    } else if (letter == '#') {
      at = std::min(text.find('\n', at), text.size()) - 1;
    } else if (letter == '[' && !in_value) {
      depth = in_header ? depth + 1 : 1;
      in_header = true;
    } else if (letter == '[' || letter == '{') {
      open.push_back(++depth);
    } else if ((letter == ']' || letter == '}') && !open.empty()) {
      depth = open.back() - 1;
      open.pop_back();
    } else if (letter == '.') {
      ++depth;
    } else if (letter == '=') {
      in_value = true;
    } else if (letter == ',' && !open.empty()) {
      depth = open.back();
    } else if (letter == '\n' && open.empty()) {
      table = depth = in_header ? depth : table;
      in_header = in_value = false;
    }
    deepest = std::max(deepest, depth);
  }
  return deepest;
}

}  // namespace galley
