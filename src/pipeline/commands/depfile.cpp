#include "pipeline/commands/depfile.h"

#include <utility>

#include "base/text.h"

namespace galley {
namespace {

bool IsBlank(char letter) {
  return letter == ' ' || letter == '\t';
}

/// The colon that ends a rule's targets. One after a drive letter has no blank behind it.
std::size_t FindRuleColon(std::string_view line) {
  for (std::size_t at = 0; (at = line.find(':', at)) != std::string_view::npos; ++at) {
    if (at + 1 == line.size() || IsBlank(line[at + 1])) return at;
  }
  return std::string_view::npos;
}

/// A backslash escapes only what Make would misread, so that Windows' paths need none.
void AddWords(std::string_view text, std::vector<std::string>& paths) {
  std::string word;
  for (std::size_t at = 0; at <= text.size(); ++at) {
    if (at == text.size() || IsBlank(text[at])) {
      if (!word.empty()) paths.push_back(std::exchange(word, {}));
      continue;
    }
    const char next = at + 1 < text.size() ? text[at + 1] : '\0';
    if ((text[at] == '\\' && (IsBlank(next) || next == '#' || next == ':')) ||
        (text[at] == '$' && next == '$'))
      ++at;
    word += text[at];
  }
}

}  // namespace

std::vector<std::string> ParseDepfile(std::string_view text,
                                      const std::function<bool(std::string_view)>& is_file) {
  std::vector<std::string> paths;
  std::string rule;
  const auto end_rule = [&] {
    const std::size_t colon = FindRuleColon(rule);
    if (colon != std::string::npos) {
      AddWords(std::string_view(rule).substr(colon + 1), paths);
    } else if (!rule.empty()) {
      paths.push_back(rule);
    }
    rule.clear();
  };
  for (const std::string_view line : TrimmedLines(text)) {
    if (rule.empty() && is_file && is_file(line)) {
      paths.emplace_back(line);
      continue;
    }
    if (line.starts_with('#') && rule.empty()) continue;
    rule += line;
    if (rule.ends_with('\\')) {
      rule.back() = ' ';
    } else {
      end_rule();
    }
  }
  end_rule();
  return paths;
}

}  // namespace galley
