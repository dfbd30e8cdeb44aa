#include "pipeline/config/glob.h"

#include <algorithm>

#include "base/text.h"
#include "pipeline/files/spelling.h"

namespace galley {
namespace {

/// Splits off the first name of `path`.
std::string_view TakeName(std::string_view& path) {
  const std::string_view name = path.substr(0, path.find('/'));
  path.remove_prefix(std::min(name.size() + 1, path.size()));
  return name;
}

std::size_t AfterCharacter(std::string_view text, std::size_t at) {
  do ++at;
  while (at < text.size() && (static_cast<unsigned char>(text[at]) & 0xc0U) == 0x80);
  return at;
}

// On a mismatch only the latest star needs to take more, so this never backtracks further.
bool NameMatches(std::string_view pattern, std::string_view name) {
  std::size_t p = 0;
  std::size_t n = 0;
  std::size_t after_star = std::string_view::npos;
  std::size_t star_end = 0;
  while (n < name.size()) {
    const char letter = name[n] >= 'A' && name[n] <= 'Z' ? static_cast<char>(name[n] - 'A' + 'a') : name[n];
    if (p < pattern.size() && pattern[p] == '*') {
      after_star = ++p;
      star_end = n;
    } else if (p < pattern.size() && (pattern[p] == '?' || pattern[p] == letter)) {
      n = pattern[p++] == '?' ? AfterCharacter(name, n) : n + 1;
    } else if (after_star != std::string_view::npos) {
      p = after_star;
      n = star_end = AfterCharacter(name, star_end);
    } else {
      return false;
    }
  }
  return pattern.find_first_not_of('*', p) == std::string_view::npos;
}

}  // namespace

Glob::Glob(std::string_view pattern) {
  std::string text = AsciiLower(Composed(pattern));
  std::replace(text.begin(), text.end(), '\\', '/');
  if (text.find('/') >= text.size() - 1) names_.emplace_back(kAnyFolders);
  for (std::string_view rest = text; !rest.empty();) {
    const std::string_view name = TakeName(rest);
    if (!name.empty() && name != ".") names_.emplace_back(name);
  }
}

bool Glob::Matches(const VirtualPath& path) const {
  std::string_view rest = path.Text();
  std::size_t after_star = 0;
  std::string_view star_end;
  for (std::size_t next = 0; next < names_.size();) {
    if (names_[next] == kAnyFolders) {
      after_star = ++next;
      star_end = rest;
    } else if (!rest.empty() && NameMatches(names_[next], TakeName(rest))) {
      ++next;
    } else if (!star_end.empty()) {
      TakeName(star_end);
      rest = star_end;
      next = after_star;
    } else {
      return false;
    }
  }
  return true;
}

bool AnyMatches(const std::vector<Glob>& globs, const VirtualPath& path) {
  return std::ranges::any_of(globs, [&](const Glob& glob) { return glob.Matches(path); });
}

Status CheckGlob(std::string_view pattern) {
  const bool has_alternatives = pattern.find(',', pattern.find('{')) != std::string_view::npos;
  if (!pattern.starts_with('!') && !has_alternatives) return {};
  return Error{ErrorCode::kInvalid,
               "a glob has only *, ? and **, so \"" + std::string(pattern) + "\" would not match as meant",
               "list each pattern on its own, and write ? for a literal ! or {"};
}

SubAssetGlob::SubAssetGlob(std::string_view pattern) : pattern_(AsciiLower(Composed(pattern))) {}

bool SubAssetGlob::Matches(const Kind& kind, std::string_view name) const {
  return NameMatches(
      pattern_, pattern_.find('/') == std::string::npos ? kind.Name() : kind.Name() + '/' + Composed(name));
}

}  // namespace galley
