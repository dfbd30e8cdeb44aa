// A kind of asset that galley knows nothing of: a palette, from a .palette file with one #rrggbb to a line.
// It cooks to four bytes for each colour, and has one setting, `opacity`.
#pragma once

#include "galley/import_coordinator.h"

galley::Status RegisterPalettes(galley::ImportCoordinator& coordinator);
