// The installed programs that importers run. Nothing looks for one until a source needs it.
#pragma once

#include "base/hash.h"
#include "galley/importer.h"

namespace galley {

/// Changes when the program, or one of its files, is installed, removed or replaced. It starts nothing, so it
/// suits a cook that has nothing to do.
Hash ToolStamp(const Tool& tool);

/// Its line of `--version`, or a hash of its files. Worked out once for each stamp. Any thread.
/// An error is the machine's.
Result<std::string> ToolVersion(const Tool& tool);

}  // namespace galley
