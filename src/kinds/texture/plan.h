#pragma once

#include <vector>

#include "galley/cooker.h"

namespace galley {

/// The main asset takes its chosen usage, else the first requested of colour, normal and data, else a guess
/// from its path and its set, which the cook tests against the pixels. Each other requested usage is a
/// variant of that name.
Result<std::vector<CookPlan>> PlanTexture(const PlanInput& input);

/// Returns the name that the maps of one material share, or nothing for a file that is no picture.
std::string TextureSetOf(std::string_view source);

/// Returns the hidden setting that keeps a float picture from being a panorama, if its name says that it is
/// data.
Settings ImportSettingsOfPath(std::string_view source);

}  // namespace galley
