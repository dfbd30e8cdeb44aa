#pragma once

#include "kinds/collision/shape.h"

namespace galley::collision {

/// Returns the cooked file of shapes that are in canonical space.
Result<Bytes> WriteCollision(std::vector<Shape> shapes, std::span<const std::string> surface_names,
                             const Space& space);

}  // namespace galley::collision
