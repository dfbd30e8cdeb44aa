#pragma once

#include <fmt/core.h>

#include <span>

#include "galley/bake_views.h"

namespace galley::bake {

/// Adds a face with vertices of its own to a Wavefront OBJ.
inline void AppendObjFace(std::span<const Point> corners, Bytes& text) {
  const auto out = std::back_inserter(text);
  for (const Point& corner : corners) fmt::format_to(out, "v {} {} {}\n", corner[0], corner[1], corner[2]);
  text.push_back('f');
  for (std::size_t back = corners.size(); back > 0; --back) fmt::format_to(out, " -{}", back);
  text.push_back('\n');
}

}  // namespace galley::bake
