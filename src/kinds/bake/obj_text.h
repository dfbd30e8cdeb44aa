#pragma once

#include <fmt/core.h>

#include <span>

#include "galley/bake_views.h"

namespace galley::bake {

/// Adds a face with vertices of its own to a Wavefront OBJ.
inline void AppendObjFace(std::span<const Point> corners, Bytes& file) {
  // Not fmt::format_to, which Clang cannot link from a libfmt 9 that GCC built.
  std::string text;
  for (const Point& corner : corners) text += fmt::format("v {} {} {}\n", corner[0], corner[1], corner[2]);
  text += 'f';
  for (std::size_t back = corners.size(); back > 0; --back) text += fmt::format(" -{}", back);
  text += '\n';
  file.insert(file.end(), text.begin(), text.end());
}

}  // namespace galley::bake
