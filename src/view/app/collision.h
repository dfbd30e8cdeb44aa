#pragma once

#include <vector>

#include "galley/collision_view.h"
#include "view/app/overlay_vertex.h"

namespace galley::view {

/// Collision shapes as something to draw, in the space of their asset.
struct CollisionDrawing {
  std::vector<OverlayVertex> faces;  ///< Three vertices for each triangle.
  std::vector<OverlayVertex> edges;  ///< Two for each line.
};

/// Shapes take turns at several colours, so that the hulls of one mesh can be told apart. Triggers are
/// yellow.
CollisionDrawing DrawingOf(const CollisionView& collision);

}  // namespace galley::view
