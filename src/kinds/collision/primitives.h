// Fits boxes, spheres and capsules. Each function takes the distinct points of a piece, and their hull, which
// must not be empty. `frame` is that of the piece's node, whose axes are preferred where they fit as well.
#pragma once

#include "kinds/collision/shape.h"

namespace galley::collision {

struct FittedPrimitive {
  Shape shape;           ///< It holds every point.
  bool is_true = false;  ///< The points have that form, as far as a mesh can.
};

/// The box of an artist's points turns to fit them. Any other keeps the axes of `frame`, or failing that its
/// up, unless turning makes the box much smaller.
FittedPrimitive FitBox(std::span<const Vector> points, const Hull& hull, const Affine& frame,
                       bool is_authored);

FittedPrimitive FitSphere(std::span<const Vector> points, const Hull& hull);
FittedPrimitive FitCapsule(std::span<const Vector> points, const Affine& frame);

}  // namespace galley::collision
