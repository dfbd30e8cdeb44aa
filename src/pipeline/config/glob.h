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

 private:
  std::vector<std::string> names_;
};

}  // namespace galley
