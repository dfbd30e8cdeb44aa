#version 450
#pragma variant FOG 0 1
#pragma variant TONE DARK LIGHT
#pragma variant_exclude FOG=1 TONE=LIGHT
#include "tint.glsl"
layout(location = 0) out vec4 color;
void main() {
  color = tint;
#if FOG
  color *= 0.5;
#endif
}
