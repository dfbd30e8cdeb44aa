#pragma once

#include <string>
#include <string_view>
#include <vector>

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

}  // namespace galley
