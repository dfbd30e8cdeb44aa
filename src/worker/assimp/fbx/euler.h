#pragma once

#include <cstdint>

#include "geometry/trs.h"

namespace galley::fbx {

/// `order` is FBX's: 0 to 5 for XYZ, XZY, YZX, YXZ, ZXY and ZYX, the first axis turning first.
/// It uses no library function that differs between CPUs.
Quaternion FromEuler(Vector degrees, std::int64_t order = 0);

}  // namespace galley::fbx
