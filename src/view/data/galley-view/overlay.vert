#version 450

#include "frame.glsl"

layout(location = 0) in vec3 point;
layout(location = 1) in vec4 point_color;
layout(location = 0) out vec4 color;

void main() {
  color = point_color;
  gl_Position = frame.view_projection * vec4(point, 1.0);
}
