// Blend shapes. A channel is the artist's slider, from 0 to 100. It has one shape, or several that it passes
// through on the way, and each of those is a morph target.
#pragma once

#include <optional>

#include "kinds/mesh/worker/assimp/fbx/document.h"

namespace galley::fbx {

struct Shape {
  const Object* channel = nullptr;
  const Object* geometry = nullptr;
  std::string name;
  std::vector<double> stops;  ///< Where the slider shows the channel's shapes in full, rising from a first 0.
  std::size_t stop = 1;       ///< Its own.
  std::optional<std::uint32_t> target;  ///< In the model, once it has one.

  double RestPercent() const;
  float WeightAt(double percent) const;

  /// Blender limits a shape to a vertex group by a weight for each point. By the point's place in `mesh`.
  std::map<Float3, float> PointWeights(const Object& mesh) const;
};

std::vector<Shape> ReadShapes(const Object& model);

}  // namespace galley::fbx
