#include "steps/toml_text.h"

#include <toml++/toml.h>

#include <algorithm>
#include <optional>

namespace galley {
namespace {

/// The name that a quoted key spells, or nothing if it is malformed. `quoted` includes its quotes.
std::optional<std::string> NameInQuotes(std::string_view quoted) {
  if (quoted.size() < 2 || quoted.back() != quoted.front()) return std::nullopt;
  const std::string_view inner = quoted.substr(1, quoted.size() - 2);
  const auto is_plain = [&](char letter) {
    return letter >= ' ' && letter <= '~' && letter != '\\' && letter != quoted.front();
  };
  if (std::ranges::all_of(inner, is_plain)) return std::string(inner);
  try {
    const toml::table table = toml::parse(std::string(quoted) + "=0");
    return std::string(table.cbegin()->first.str());
  } catch (const toml::parse_error&) {
    return std::nullopt;
  }
}

std::optional<std::string> ReadNameOfKey(std::string_view text, std::size_t& at) {
  const std::size_t start = at;
  if (at < text.size() && (text[at] == '"' || text[at] == '\'')) {
    at = std::min(EndOfTomlString(text, at) + 1, text.size());
    return NameInQuotes(text.substr(start, at - start));
  }
  while (at < text.size() && IsBareKeyLetter(text[at])) ++at;
  if (at == start) return std::nullopt;
  return std::string(text.substr(start, at - start));
}

}  // namespace

bool IsBareKeyLetter(char letter) {
  return (letter >= 'a' && letter <= 'z') || (letter >= 'A' && letter <= 'Z') ||
         (letter >= '0' && letter <= '9') || letter == '_' || letter == '-';
}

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

bool ReadTomlKey(std::string_view text, std::size_t& at, std::vector<std::string>& names) {
  const auto skip_blanks = [&] { at = std::min(text.find_first_not_of(" \t", at), text.size()); };
  names.clear();
  while (true) {
    skip_blanks();
    std::optional<std::string> name = ReadNameOfKey(text, at);
    if (!name) return false;
    names.push_back(*std::move(name));
    skip_blanks();
    if (at == text.size() || text[at] != '.') return true;
    ++at;
  }
}

}  // namespace galley
