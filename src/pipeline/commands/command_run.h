// One run of an outside command on one source.
//
// The program reads the project's real files, not bytes that galley has hashed. So what it read is hashed
// afterwards, and its output counts only if none of that changed while it ran.
#pragma once

#include <memory>

#include "galley/importer.h"
#include "pipeline/commands/script_inputs.h"
#include "pipeline/config/project_config.h"
#include "pipeline/files/file_table.h"
#include "platform/scratch_folder.h"

namespace galley {

struct CommandSetup {
  CommandConfig config;
  DiskPath root;
  PlatformName platform;
  Quality quality = Quality::kNormal;
  JobLimits limits;
  const FileTable* files = nullptr;  ///< It says how each path is spelled on disk.
  ScriptInputs* script_inputs = nullptr;
};

/// The program, and each argument that may name a script.
Tool ToolOfCommand(const CommandSetup& setup);

struct CommandResult {
  std::unique_ptr<ScratchFolder> folder;  ///< Holds the output, and whatever was written beside it.
  Bytes output;
  std::string references;
};

/// All that it reads is recorded in `context`, whether or not it succeeds.
Result<CommandResult> RunCommand(const CommandSetup& setup, ImportContext& context);

}  // namespace galley
