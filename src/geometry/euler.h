#pragma once

#include <string_view>

#include "geometry/trs.h"

namespace galley {

/// `order` names the axes, the first turning first. It uses no library function that differs between CPUs.
Quaternion FromEuler(Vector degrees, std::string_view order = "xyz");

}  // namespace galley
