#include "steps/toml_text.h"

#include <algorithm>

namespace galley {

std::size_t EndOfTomlString(std::string_view text, std::size_t start) {
  const char quote = text[start];
  const std::string_view triple = quote == '"' ? R"(""")" : "'''";
  const bool is_long = text.substr(start).starts_with(triple);
  for (std::size_t at = start + (is_long ? 3 : 1); at < text.size(); ++at) {
    if (text[at] == '\\' && quote == '"') {
      ++at;
    } else if (!is_long && (text[at] == quote || text[at] == '\n')) {
      return at;
    } else if (text.substr(at).starts_with(triple)) {
      // Up to two more quotes may belong to its text.
      return std::min({text.find_first_not_of(quote, at), text.size(), at + 5}) - 1;
    }
  }
  return text.size();
}

}  // namespace galley
