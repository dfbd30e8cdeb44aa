// The parts of galley.toml that are read in files of their own.
#pragma once

#include "pipeline/config/command_config.h"
#include "steps/toml_file.h"

namespace galley {

Result<std::vector<Glob>> GlobsAt(const toml::table& table, std::string_view key);

Result<std::vector<CommandConfig>> CommandsIn(const toml::table& root);

}  // namespace galley
