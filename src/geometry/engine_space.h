// The settings by which an engine chooses its space, which every kind that has geometry declares.
#pragma once

#include "galley/result.h"
#include "galley/settings.h"
#include "galley/space.h"
#include "geometry/affine.h"

namespace galley {

std::vector<SettingSpec> SpaceSettingSpecs();
Result<Space> ChosenSpace(const Settings& settings);

/// As a setting spells it: "+x", "-z".
std::string_view NameOf(Axis axis);

/// From canonical space to `space`. It only swaps and negates axes.
Affine ToSpace(const Space& space);

/// Undoes ToSpace.
Affine FromSpace(const Space& space);

}  // namespace galley
