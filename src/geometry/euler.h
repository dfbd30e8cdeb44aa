#pragma once

#include <string_view>

#include "geometry/trs.h"

namespace galley {

/// `order` names the axes, the first turning first. It uses no library function that differs between CPUs.
Quaternion FromEuler(Vector degrees, std::string_view order = "xyz");

/// The reverse of FromEuler, for a rotation of unit length. The second angle is at most 90 degrees either
/// way.
Vector ToEuler(const Quaternion& rotation, std::string_view order);

/// Returns a turn about the same axis, by `share` of the angle, going the short way.
Quaternion PartOfTurn(const Quaternion& rotation, double share);

/// These two also give the same bits on every CPU. The vectors need not be of unit length.
double CosineOfDegrees(double degrees);
double DegreesBetween(Vector one, Vector other);

}  // namespace galley
