#include "geometry/euler.h"

#include <numbers>

namespace galley {
namespace {

Quaternion TurnAbout(Vector axis, double degrees) {
  if (degrees == 0) return {};
  // The remainder is exact, and leaves a half angle of at most pi / 2, where twelve terms reach full
  // precision.
  const double half = std::remainder(degrees, 360.0) * (std::numbers::pi / 360);
  double sine = 1;
  double cosine = 1;
  for (int n = 24; n > 0; n -= 2) {
    sine = 1 - sine * half * half / (n * (n + 1));
    cosine = 1 - cosine * half * half / (n * (n - 1));
  }
  return {axis * (sine * half), cosine};
}

}  // namespace

Quaternion FromEuler(Vector degrees, std::string_view order) {
  Quaternion rotation;
  for (const char axis : order) {
    rotation = (axis == 'x'   ? TurnAbout({1, 0, 0}, degrees.x)
                : axis == 'y' ? TurnAbout({0, 1, 0}, degrees.y)
                              : TurnAbout({0, 0, 1}, degrees.z)) *
               rotation;
  }
  return rotation;
}

}  // namespace galley
