// Assimp reads a PLY or STL file that is cut short as a smaller model, or never ends. Each function checks
// that a file is whole, and returns it in the form that Assimp reads rightly.
#pragma once

#include <string>
#include <string_view>

#include "galley/job.h"
#include "galley/result.h"

namespace galley::assimp {

Result<std::string> PlainPly(std::string_view file, JobContext& context);
Result<std::string> PlainStl(std::string_view file, JobContext& context);

}  // namespace galley::assimp
