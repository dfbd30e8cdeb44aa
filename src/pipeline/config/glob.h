#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "galley/asset_id.h"
#include "galley/result.h"
#include "vfs/virtual_path.h"

namespace galley {

/// A pattern as in .gitignore: `*` and `?` within a name, `**` for any folders. With no `/` before its end it
/// matches at any depth. Matching a folder matches all in it. ASCII letters match in either case.
class Glob {
 public:
  explicit Glob(std::string_view pattern);

  bool Matches(const VirtualPath& path) const;

  /// The pattern's parts between slashes, with ASCII letters in lower case. A pattern that matches at any
  /// depth starts with kAnyFolders.
  const std::vector<std::string>& Names() const { return names_; }

  static constexpr std::string_view kAnyFolders = "**";
  static constexpr std::string_view kWildcards = "*?";

 private:
  std::vector<std::string> names_;
};

bool AnyMatches(const std::vector<Glob>& globs, const VirtualPath& path);

/// Refuses a pattern with the `!` or `{a,b}` of other tools' globs, which would not match as it was meant to.
Status CheckGlob(std::string_view pattern);

/// A pattern for the sub-assets of one source, such as "animation/Run*". It is matched against
/// "<kind>/<name>", and there `*` also matches a `/`. A pattern with no `/` is matched against the kind
/// alone. ASCII letters match in either case.
class SubAssetGlob {
 public:
  explicit SubAssetGlob(std::string_view pattern);

  bool Matches(const Kind& kind, std::string_view name) const;
  const std::string& Text() const { return pattern_; }

 private:
  std::string pattern_;
};

}  // namespace galley
