// The whole `galley` program as a function, so that a studio can build its own with more kinds. Link
// galley::cli. docs/embedding.md is the manual.
#pragma once

#include <string_view>
#include <vector>

#include "galley/module.h"

namespace galley {

// The CMake target galley::cli defines this as the folder that has galley and galley-worker.
#ifndef GALLEY_PROGRAMS_FOLDER
#define GALLEY_PROGRAMS_FOLDER ""
#endif

/// Runs the command that the arguments name, with `modules` ahead of the built-in kinds, and returns the exit
/// code. Call it once, first thing in `main`, because the program is also started as its own worker.
///
/// Some commands need `galley-worker` and the dashboard's server. They are looked for relative to the running
/// program, and then relative to `programs_folder`. By default that is the folder of the galley that the
/// program was built against.
int Main(int argc, const char* const* argv, std::vector<Module> modules = {},
         std::string_view programs_folder = GALLEY_PROGRAMS_FOLDER);

}  // namespace galley
