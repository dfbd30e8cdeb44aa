#include "kinds/shader/source_text.h"

#include <algorithm>

#include "base/text.h"

namespace galley::shader {
namespace {

constexpr std::string_view kBlanks = " \t\v\f";

bool IsWordLetter(char c) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '_';
}

std::string WithPlainLineEnds(std::string_view text) {
  std::string plain;
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (text[at] != '\r') {
      plain += text[at];
    } else if (!text.substr(at).starts_with("\r\n")) {
      plain += '\n';
    }
  }
  return plain.ends_with('\n') ? plain : plain + '\n';
}

/// Blanks that no one can see must not keep a backslash from continuing its line. `text` ends in a line end.
std::string WithoutBlanksAfterBackslashes(std::string_view text) {
  std::string tight;
  for (std::size_t at = 0; at < text.size(); ++at) {
    tight += text[at];
    if (text[at] != '\\') continue;
    if (const std::size_t next = text.find_first_not_of(kBlanks, at + 1); text[next] == '\n') at = next - 1;
  }
  return tight;
}

/// Of the first line end at or after `at` that no backslash continues. `text` ends in one.
std::size_t EndOfLine(std::string_view text, std::size_t at) {
  std::size_t end = text.find('\n', at);
  while (end > 0 && end + 1 < text.size() && text[end - 1] == '\\') end = text.find('\n', end + 1);
  return end;
}

std::size_t EndOfString(std::string_view text, std::size_t quote) {
  std::size_t at = quote + 1;
  while (at < text.size() && text[at] != '"' && text[at] != '\n') at += text[at] == '\\' ? 2 : 1;
  return at;
}

std::string_view Trimmed(std::string_view text) {
  text.remove_prefix(std::min(text.size(), text.find_first_not_of(kBlanks)));
  return text.substr(0, text.find_last_not_of(kBlanks) + 1);
}

}  // namespace

std::string CleanText(std::string_view text) {
  const std::string plain = WithoutBlanksAfterBackslashes(WithPlainLineEnds(WithoutBom(text)));
  std::string clean;
  bool in_directive = false;
  for (std::size_t at = 0; at < plain.size();) {
    const std::string_view rest = std::string_view(plain).substr(at);
    // One that never ends is left for the compiler to report.
    const std::size_t close = rest.starts_with("/*") ? plain.find("*/", at + 2) : std::string::npos;
    if (close == std::string::npos && !rest.starts_with("//")) {
      const std::size_t end = rest.front() == '"' ? EndOfString(plain, at) + 1 : at + 1;
      clean.append(rest.substr(0, end - at));
      if (rest.front() == '#') in_directive = true;
      if (clean.ends_with('\n') && !clean.ends_with("\\\n")) in_directive = false;
      at = end;
      continue;
    }
    const std::size_t end = close != std::string::npos ? close + 2 : EndOfLine(plain, at);
    clean += ' ';
    // A directive goes on after a comment of several lines.
    for (const char c : rest.substr(0, end - at)) {
      if (c == '\n') clean += in_directive ? "\\\n" : "\n";
    }
    at = end;
  }
  return clean;
}

std::vector<Directive> DirectivesIn(std::string_view text) {
  std::vector<Directive> directives;
  std::uint32_t line = 1;
  for (std::size_t at = 0; at < text.size();) {
    const std::size_t end = EndOfLine(text, at);
    if (const std::size_t first = text.find_first_not_of(kBlanks, at); text[first] == '#') {
      std::string joined(text.substr(first + 1, end - first - 1));
      for (std::size_t cut = 0; (cut = joined.find("\\\n", cut)) != std::string::npos;) joined.erase(cut, 2);
      std::ranges::replace(joined, '\t', ' ');
      const std::string_view whole = Trimmed(joined);
      const auto length =
          static_cast<std::size_t>(std::ranges::find_if_not(whole, IsWordLetter) - whole.begin());
      directives.push_back({line, std::string(whole.substr(0, length)),
                            std::string(Trimmed(whole.substr(length))), first, end});
    }
    line += static_cast<std::uint32_t>(std::ranges::count(text.substr(at, end + 1 - at), '\n'));
    at = end + 1;
  }
  return directives;
}

std::vector<std::string_view> WordsIn(std::string_view text) {
  std::vector<std::string_view> words;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const std::size_t begin = at;
    while (at < text.size() && IsWordLetter(text[at])) ++at;
    if (at > begin) words.push_back(text.substr(begin, at - begin));
  }
  return words;
}

bool IsIdentifier(std::string_view text) {
  return !text.empty() && (text.front() < '0' || text.front() > '9') &&
         std::ranges::all_of(text, IsWordLetter);
}

std::optional<std::size_t> FindFunction(std::string_view text, std::string_view name) {
  for (const std::string_view word : WordsIn(text)) {
    const auto place = static_cast<std::size_t>(word.data() - text.data());
    const std::size_t next = text.find_first_not_of(" \t\n", place + word.size());
    if (word == name && next != std::string_view::npos && text[next] == '(') return place;
  }
  return std::nullopt;
}

}  // namespace galley::shader
