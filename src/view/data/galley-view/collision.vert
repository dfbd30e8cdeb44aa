#version 450

#include "frame.glsl"

layout(push_constant) uniform Instance {
  mat4 model;
  float opacity;
} instance;

layout(location = 0) in vec3 point;
layout(location = 1) in vec4 point_color;
layout(location = 0) out vec4 color;

void main() {
  color = vec4(point_color.rgb, instance.opacity);
  vec3 position = (instance.model * vec4(point, 1.0)).xyz;
  gl_Position = frame.view_projection * vec4(position, 1.0);
  // Lines take no depth bias, so this keeps a shape in front of a surface that it lies on.
  gl_Position.z *= 1.001;
}
