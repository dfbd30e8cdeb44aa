// Works out from a command's `run` which scripts it starts, and where their modules are.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "pipeline/config/command_config.h"
#include "platform/disk_path.h"

namespace galley {

/// Resolves a path as a command does, which runs in the project's folder.
DiskPath FromRoot(const DiskPath& root, const std::string& path);

/// The items of `run` that might be files, as in "tools/convert.py" or "--script=tools/convert.py".
std::vector<std::string> FileArguments(const CommandConfig& command);

/// Whether the name has the extension of a scripting language, or of a library that a program loads.
bool IsCodeName(std::string_view name);

/// Each path is absolute and has its links resolved.
struct CommandScripts {
  std::vector<DiskPath> scripts;
  std::vector<DiskPath> folders;  ///< Where the scripts look for their modules. No folder is listed twice.
};

/// Looks at the disk. An installed interpreter is no script, and neither is an argument that names plain
/// data.
CommandScripts FindScripts(const CommandConfig& command, const DiskPath& root);

}  // namespace galley
