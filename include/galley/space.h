// The space that cooked meshes, skeletons and clips are in. The engine chooses it in galley.toml.
#pragma once

#include <array>
#include <cstdint>

namespace galley {

enum class Axis : std::uint8_t { kPlusX, kMinusX, kPlusY, kMinusY, kPlusZ, kMinusZ };
enum class Handedness : std::uint8_t { kRight, kLeft };

/// The order in which the corners of a front face appear on the screen.
enum class Winding : std::uint8_t { kCounterClockwise, kClockwise };

/// In metres. The defaults are glTF's.
struct Space {
  Axis up = Axis::kPlusY;
  Axis forward = Axis::kPlusZ;  ///< Where a model's front faces.
  Handedness handedness = Handedness::kRight;
  Winding winding = Winding::kCounterClockwise;

  bool IsValid() const {
    return up <= Axis::kMinusZ && forward <= Axis::kMinusZ &&
           static_cast<int>(up) / 2 != static_cast<int>(forward) / 2 && handedness <= Handedness::kLeft &&
           winding <= Winding::kClockwise;
  }

  friend bool operator==(const Space&, const Space&) = default;
};

struct Bounds {
  std::array<float, 3> min{};
  std::array<float, 3> max{};
};

/// Scale, then rotation, then translation.
struct JointTransform {
  std::array<float, 3> translation{};
  std::array<float, 4> rotation{0, 0, 0, 1};  ///< A unit quaternion: x, y, z, w.
  std::array<float, 3> scale{1, 1, 1};

  friend bool operator==(const JointTransform&, const JointTransform&) = default;
};

/// Three rows of four, which multiply a column (x, y, z, 1).
using Matrix3x4 = std::array<float, 12>;

}  // namespace galley
