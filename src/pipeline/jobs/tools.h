// The installed programs that importers run. Nothing looks for one until a source needs it.
#pragma once

#include "base/hash.h"
#include "galley/importer.h"

namespace galley {

/// An importer whose tool is a script, which also depends on the files around it.
class ScriptedImporter : public Importer {
 public:
  /// Covers the names and contents of those files. It is cheap enough to ask for each source. Any thread.
  virtual Hash ScriptDigest() const = 0;
};

/// Zero unless `importer` is a `ScriptedImporter`.
Hash ScriptDigestOf(const Importer& importer);

/// Changes when the program, or one of its files, is installed, removed or replaced. It starts nothing, so it
/// suits a cook that has nothing to do.
Hash ToolStamp(const Tool& tool);

/// Its line of `--version`, or a hash of its files. Worked out once for each stamp. Any thread.
/// `script_digest` is added to it unless it is zero. An error is the machine's.
Result<std::string> ToolVersion(const Tool& tool, const Hash& script_digest);

}  // namespace galley
