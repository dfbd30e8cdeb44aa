// How a level's file spells the values of the enums in galley/level_view.h.
#pragma once

#include <array>
#include <string_view>

namespace galley::placements {

inline constexpr std::array<std::string_view, 5> kLightTypes = {"sun", "point", "sky", "spot", "area"};
inline constexpr std::array<std::string_view, 2> kProjections = {"perspective", "orthographic"};

}  // namespace galley::placements
