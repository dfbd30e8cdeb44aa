// Two kinds of asset that galley knows nothing about.
#pragma once

#include "galley/module.h"

/// A palette comes from a .palette file, which has one #rrggbb on each line. It cooks to four bytes for each
/// colour.
galley::Module PaletteModule();

/// A skyline is baked from a level that has a table [skyline]. It cooks to one float for each column of the
/// level along X: the height of the highest vertex there.
galley::Module SkylineModule();
