// The JSON Schemas of galley's TOML files. They are made from the same declarations that the files are read
// by.
//
// Besides draft 7's keywords, a key may have `defaultText`, which describes a default that is no single
// value. The project's and the sidecar's schemas also list each step's own settings, as the definitions
// "importer.<name>" and "cooker.<name>".
#pragma once

#include "cli/output.h"

namespace galley::cli {

Json ProjectSchema();
Json SidecarSchema();
Json LevelSchema();

}  // namespace galley::cli
