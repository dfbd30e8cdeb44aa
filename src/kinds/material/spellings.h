// How a .material and an export spell the enums of galley/material_view.h, in the order of their values.
#pragma once

#include <array>

namespace galley {

inline constexpr std::array kAlphaModes = {"opaque", "mask", "blend"};
inline constexpr std::array kWraps = {"repeat", "clamp", "mirror"};
inline constexpr std::array kFilters = {"linear", "nearest", "none"};  ///< Only a mip filter can be the last.

}  // namespace galley
