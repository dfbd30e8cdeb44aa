// The coordinate system of cooked meshes, skeletons, clips and levels, and the plain geometric types that
// their views share. A project chooses its coordinate system in galley.toml.
#pragma once

#include <array>
#include <cstdint>

namespace galley {

enum class Axis : std::uint8_t { kPlusX, kMinusX, kPlusY, kMinusY, kPlusZ, kMinusZ };
enum class Handedness : std::uint8_t { kRight, kLeft };

/// The order in which the corners of a front face appear on the screen.
enum class Winding : std::uint8_t { kCounterClockwise, kClockwise };

/// A coordinate system. The unit is always the metre. The defaults are those of glTF.
struct Space {
  Axis up = Axis::kPlusY;
  Axis forward = Axis::kPlusZ;  ///< The direction that the front of a model faces.
  Handedness handedness = Handedness::kRight;
  Winding winding = Winding::kCounterClockwise;

  /// Returns whether every member has a known value, and `up` and `forward` lie on different axes.
  bool IsValid() const {
    return up <= Axis::kMinusZ && forward <= Axis::kMinusZ &&
           static_cast<int>(up) / 2 != static_cast<int>(forward) / 2 && handedness <= Handedness::kLeft &&
           winding <= Winding::kClockwise;
  }

  friend bool operator==(const Space&, const Space&) = default;
};

/// A box whose sides are parallel to the axes.
struct Bounds {
  std::array<float, 3> min{};
  std::array<float, 3> max{};
};

/// A transform that scales first, then rotates, then translates.
struct JointTransform {
  std::array<float, 3> translation{};
  std::array<float, 4> rotation{0, 0, 0, 1};  ///< A unit quaternion: x, y, z, w.
  std::array<float, 3> scale{1, 1, 1};

  friend bool operator==(const JointTransform&, const JointTransform&) = default;
};

/// An affine transform as three rows of four numbers. It multiplies the column (x, y, z, 1).
using Matrix3x4 = std::array<float, 12>;

}  // namespace galley
