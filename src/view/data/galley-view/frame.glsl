// galley-view fills every uniform block by the names of its members. docs/viewer.md lists them.
#ifndef FRAME_GLSL
#define FRAME_GLSL

const int kMostLights = 16;
const float kPi = 3.14159265;

layout(binding = 0) uniform Frame {
  mat4 view_projection;
  mat4 inverse_view_projection;
  vec3 camera;
  float environment_scale;
  vec3 sky;
  float environment_last_mip;
  vec4 harmonics[9];
  vec4 light_places[kMostLights];  // A point and its range; or the way to a sun, and -1.
  vec4 light_colors[kMostLights];  // With 1 for a light that is in the lightmap.
  vec4 light_aims[kMostLights];    // The way that it shines, and 1 for a spot or 2 for an area light.
  vec4 light_widths[kMostLights];  // An area light's two sides, each with the cosine of a spot's inner or outer angle.
  vec4 light_heights[kMostLights];
  int light_count;
  float exposure;
} frame;

// Leaves colours up to 0.8 as they are, and bends the brighter ones towards white.
vec3 ToneMap(vec3 color) {
  color *= frame.exposure;
  float peak = max(color.r, max(color.g, color.b));
  float over = max(peak - 0.8, 0.0);
  float bent = peak - over + 0.2 * over / (over + 0.2);
  return mix(color * (bent / max(peak, 1e-6)), vec3(bent), over / (over + 8.0));
}

// What the sRGB target turns back into `encoded`.
vec3 AsStored(vec3 encoded) {
  return mix(encoded / 12.92, pow((encoded + 0.055) / 1.055, vec3(2.4)), greaterThan(encoded, vec3(0.04045)));
}

// Normal maps hold only X and Y.
vec3 UnpackNormal(vec2 texel) {
  vec2 xy = texel * 2.0 - 1.0;
  return vec3(xy, sqrt(max(1.0 - dot(xy, xy), 0.0)));
}

#endif
