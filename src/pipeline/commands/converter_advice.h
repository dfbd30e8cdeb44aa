#pragma once

#include <optional>

#include "galley/importer.h"
#include "vfs/virtual_path.h"

namespace galley {

/// For a file that no importer takes, returns a note that shows an outside command which converts it, if
/// galley knows one.
inline std::optional<Include> AdviseConverter(const VirtualPath& path) {
  if (path.Extension() != "svg") return std::nullopt;
  return Include{
      "SVG files are skipped, because no importer takes them",
      "an outside command converts them: install librsvg's rsvg-convert, and start galley.toml with this "
      "line, or add its entry to your own commands: "
      R"(commands = [{ name = "svg", extensions = ["svg"], converts_to = "png", )"
      R"(run = ["rsvg-convert", "--output", "{output}", "{input}"] }])"};
}

}  // namespace galley
