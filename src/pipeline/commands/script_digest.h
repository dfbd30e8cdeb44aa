// Works out the digest of the files that lie around each command's scripts.
#pragma once

#include <map>
#include <set>

#include "pipeline/commands/script_file_table.h"
#include "pipeline/commands/script_folders.h"
#include "pipeline/commands/scripts.h"

namespace galley {

/// For one thread at a time.
class ScriptDigester {
 public:
  ScriptDigester(DiskPath root, ScriptFolderWalker::SourceTest is_source, std::vector<CommandConfig> commands)
      : root_(root), walker_(std::move(root), std::move(is_source)), commands_(std::move(commands)) {}

  /// Looks at the disk, as one pass of `table`. Gives a digest for each command, by its `run`. A digest holds
  /// no absolute path, so it is the same in every checkout.
  std::map<std::vector<std::string>, Hash> Digests(ScriptFileTable& table);

 private:
  /// The words in a file of code, among which are the names of the files and modules that it uses.
  using Words = std::set<std::string, std::less<>>;

  Hash DigestOf(const CommandScripts& own, const std::set<std::string>& all_scripts, ScriptFileTable& table);
  const Words& WordsIn(const DiskPath& file, const Hash& content);

  DiskPath root_;
  ScriptFolderWalker walker_;
  std::vector<CommandConfig> commands_;
  std::map<std::string, std::pair<Hash, Words>>
      words_;  ///< By path, with the content that they were read from.
};

}  // namespace galley
