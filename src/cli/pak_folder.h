// The paks that a command line names.
#pragma once

#include "formats/layer_stack.h"

namespace galley::cli {

/// Adds a pak, or all in a folder, as a game would mount it. Returns what is wrong.
std::vector<Error> AddPaks(const std::string& path, LayerStack& stack);

}  // namespace galley::cli
