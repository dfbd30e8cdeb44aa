// Transforms as translation, rotation and scale. Like vectors.h, it uses only operations that round exactly.
#pragma once

#include "galley/space.h"
#include "geometry/affine.h"

namespace galley {

struct Quaternion {
  Vector axis;
  double w = 1;

  /// `inner`, then `outer`.
  friend Quaternion operator*(const Quaternion& outer, const Quaternion& inner) {
    return {inner.axis * outer.w + outer.axis * inner.w + Cross(outer.axis, inner.axis),
            outer.w * inner.w - Dot(outer.axis, inner.axis)};
  }
};

inline Quaternion ToQuaternion(const Float4& xyzw) {
  return {Widen(xyzw), xyzw[3]};
}

inline Float4 Narrow(const Quaternion& rotation) {
  return Narrow(rotation.axis, static_cast<float>(rotation.w) + 0.0F);
}

/// No rotation for one that has no length.
Quaternion Normalized(const Quaternion& rotation);

/// The rotation need not be of unit length.
Affine ToAffine(const JointTransform& transform);

/// Loses any shear. A mirror becomes a negative X scale.
JointTransform Decompose(const Affine& transform);

Matrix3x4 ToRows(const Affine& transform);
Affine FromRows(const Matrix3x4& rows);

}  // namespace galley
