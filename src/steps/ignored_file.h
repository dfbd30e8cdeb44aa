// The error for a path that leads into a folder which the project ignores.
#pragma once

#include "base/try.h"

namespace galley {

inline constexpr std::string_view kIgnoredFolderHelp =
    "take the folder out of `ignore`, or ignore only its files by a glob such as \"sprites/*.png\", which "
    "leaves "
    "them readable";

inline Error InIgnoredFolder(std::string_view written) {
  return NotFound(
      '"' + std::string(written) + "\" leads into a folder that `ignore` in galley.toml leaves out",
      std::string(kIgnoredFolderHelp));
}

/// An importer that tries several places should report this error rather than a plain "not found".
inline bool IsInIgnoredFolder(const Error& error) {
  return error.help == kIgnoredFolderHelp;
}

}  // namespace galley
