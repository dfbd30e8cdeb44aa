// The settings by which an engine chooses its space, which every kind that has geometry declares.
#pragma once

#include "galley/result.h"
#include "galley/setting_fields.h"
#include "galley/space.h"
#include "geometry/affine.h"

namespace galley {

/// How settings spell the values of Axis.
inline constexpr std::array<std::string_view, 6> kAxisNames = {"+x", "-x", "+y", "-y", "+z", "-z"};

struct SpaceSettings : SettingFields {
  /// A clip in other axes than its skeleton would play wrongly.
  static constexpr bool kIsForWholeSource = true;

  Axis up = Choice("up", Axis::kPlusY, kAxisNames, "The axis that points up in the engine.");
  Axis forward = Choice<Axis>("forward", Unset{R"(`"+z"`, or `"-y"` if Z is up)"}, kAxisNames,
                              "The axis that the front of a model faces in the engine.")
                     .value_or(up >= Axis::kPlusZ ? Axis::kMinusY : Axis::kPlusZ);
  Handedness handedness =
      Choice("handedness", Handedness::kRight, {"right", "left"}, "The handedness of the engine's axes.");
  Winding winding = Choice("winding", Winding::kCounterClockwise, {"ccw", "cw"},
                           "The direction in which the corners of a front face run on the screen.");
};

/// Reads the SpaceSettings among `settings`. Fails if `up` and `forward` lie along one axis.
Result<Space> ChosenSpace(const Settings& settings);

std::string_view NameOf(Axis axis);

/// Returns the transform from canonical space to `space`. It only swaps and negates axes.
Affine ToSpace(const Space& space);

/// Undoes ToSpace.
Affine FromSpace(const Space& space);

}  // namespace galley
