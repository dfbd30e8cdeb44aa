// Reads what galley needs of a shader's text without preprocessing it, so every `#if` counts as true.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace galley::shader {

struct Directive {
  std::uint32_t line = 0;
  std::string name;       ///< Such as "include".
  std::string rest;       ///< With continued lines joined, and no comments or outer spaces.
  std::size_t begin = 0;  ///< Of the `#`, in the text.
  std::size_t end = 0;
};

/// With no byte order mark, LF at the end of every line, and spaces for comments. Lines keep their numbers.
std::string CleanText(std::string_view text);

/// Of clean text.
std::vector<Directive> DirectivesIn(std::string_view text);

/// Its runs of letters, digits and underscores.
std::vector<std::string_view> WordsIn(std::string_view text);

bool IsIdentifier(std::string_view text);

/// Where clean text first has `name` and then an opening bracket.
std::optional<std::size_t> FindFunction(std::string_view text, std::string_view name);

}  // namespace galley::shader
