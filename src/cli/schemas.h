// JSON Schemas, in draft 7, for an editor to check and complete what people write. Settings come from the
// steps themselves, and a test holds the other keys to those that the parsers take.
#pragma once

#include "cli/output.h"

namespace galley::cli {

Json ProjectSchema();
Json SidecarSchema();

}  // namespace galley::cli
