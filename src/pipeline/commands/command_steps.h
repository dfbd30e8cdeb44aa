// The importers and cookers that stand for the commands of galley.toml.
#pragma once

#include "pipeline/project.h"

namespace galley {

/// Gives each command of `config` its importer. An error has the command's line.
Status BindCommands(Project& project, ProjectConfig& config);

}  // namespace galley
