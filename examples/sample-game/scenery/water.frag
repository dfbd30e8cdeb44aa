// Edit this while `galley watch` and galley-view run. The viewer fills the block from pond.material, by name.
#version 450
#pragma variant RIPPLES 0 1

layout(binding = 2) uniform Water {
  vec4 base_color;
  vec2 source;
} water;

layout(location = 0) in vec3 position;
layout(location = 0) out vec4 color;

void main() {
  color = water.base_color;
#if RIPPLES
  float reach = distance(position.xz, water.source);
  color.rgb += vec3(0.1, 0.16, 0.2) * smoothstep(0.6, 1.0, sin(reach * 14.0)) * exp(-reach);
#endif
}
