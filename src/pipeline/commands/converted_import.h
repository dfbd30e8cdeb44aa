#pragma once

#include "pipeline/commands/command_run.h"
#include "pipeline/config/step_table.h"

namespace galley {

/// Imports what a converter wrote as if it stood where the source does. Files that were written beside it are
/// found before the project's.
Status ImportConverted(const Registered<Importer>& importer, std::string_view extension,
                       const CommandResult& converted, ImportContext& context);

}  // namespace galley
