// A material's colour and normal at one point of a mesh.
#pragma variant BASE_COLOR_MAP 0 1
#pragma variant NORMAL_MAP 0 1
#pragma variant ALPHA_MASK 0 1

#include "frame.glsl"

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec3 tangent;
layout(location = 3) in vec3 bitangent;
layout(location = 4) in vec4 uvs;
layout(location = 5) in vec4 color;
layout(location = 6) in vec3 lightmap_uv;

// Each `_uv` has the two rows of a texture's transform. The first ends in its UV set, the second in its channel.
layout(binding = 2) uniform Material {
  vec4 base_color;
  vec3 emissive;
  float metallic;
  float roughness;
  float normal_scale;
  float occlusion_strength;
  float alpha_cutoff;
  float transmission;
  float uses_alpha;
  mat2x4 base_color_uv, opacity_uv, normal_uv, metallic_uv, roughness_uv, occlusion_uv, emissive_uv;
} material;

layout(binding = 3) uniform sampler2D base_color_map;
layout(binding = 4) uniform sampler2D opacity_map;
layout(binding = 5) uniform sampler2D normal_map;

vec4 Sample(sampler2D map, mat2x4 mapping) {
  vec3 uv = vec3(mix(uvs.xy, uvs.zw, mapping[0].w), 1.0);
  return texture(map, vec2(dot(mapping[0].xyz, uv), dot(mapping[1].xyz, uv)));
}

float SampleChannel(sampler2D map, mat2x4 mapping) {
  return Sample(map, mapping)[int(mapping[1].w)];
}

vec4 BaseColor() {
  vec4 base = material.base_color * color;
#if BASE_COLOR_MAP
  base *= Sample(base_color_map, material.base_color_uv);
  base.a *= SampleChannel(opacity_map, material.opacity_uv);
#endif
#if ALPHA_MASK
  if (base.a < material.alpha_cutoff) discard;
#endif
  return vec4(base.rgb, mix(1.0, base.a, material.uses_alpha));
}

vec3 ShadingNormal() {
  vec3 n = normal;
#if NORMAL_MAP
  vec3 bump = UnpackNormal(Sample(normal_map, material.normal_uv).xy);
  n = (tangent * bump.x + bitangent * bump.y) * material.normal_scale + normal * bump.z;
#endif
  return normalize(gl_FrontFacing ? n : -n);
}
