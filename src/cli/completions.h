// What the scripts in packaging/completions ask of the program, so that they never fall behind it.
#pragma once

#include "cli/command.h"

namespace galley::cli {

inline constexpr std::string_view kCompleteCommand = "__complete";

/// `words` follow "galley", up to the one being typed, which may be empty. None means to offer file names.
std::vector<std::string> Completions(const std::vector<CommandSpec>& commands,
                                     const std::vector<std::string>& words);

}  // namespace galley::cli
