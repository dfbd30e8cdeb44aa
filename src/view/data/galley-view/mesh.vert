#version 450
#pragma variant SKINNED 0 1

#include "frame.glsl"

layout(push_constant) uniform Instance {
  mat3x4 model;         // Rows.
  vec4 position_scale;  // W is 1 for octahedral normals.
  vec4 position_bias;   // W is 1 for octahedral tangents.
  vec4 uv0_mapping;     // Scale, then bias.
  vec4 uv1_mapping;
  vec4 lightmap;        // Offset, scale, layer.
} instance;

layout(location = 0) in vec3 stored_position;
layout(location = 1) in vec4 stored_normal;
layout(location = 2) in vec4 stored_tangent;
layout(location = 3) in vec2 stored_uv0;
layout(location = 4) in vec2 stored_uv1;
layout(location = 5) in vec4 stored_color;

#if SKINNED
layout(location = 6) in uvec4 joints;
layout(location = 7) in vec4 weights;
layout(location = 8) in uvec4 joints1;
layout(location = 9) in vec4 weights1;
layout(binding = 1) readonly buffer Palette { mat3x4 palette[]; };
#endif

layout(location = 0) out vec3 position;
layout(location = 1) out vec3 normal;
layout(location = 2) out vec3 tangent;
layout(location = 3) out vec3 bitangent;
layout(location = 4) out vec4 uvs;
layout(location = 5) out vec4 color;
layout(location = 6) out vec3 lightmap_uv;

vec3 Direction(vec3 stored, float is_octahedral) {
  vec3 unfolded = vec3(stored.xy, 1.0 - abs(stored.x) - abs(stored.y));
  unfolded.xy -= mix(vec2(-1.0), vec2(1.0), greaterThanEqual(stored.xy, vec2(0.0))) * max(-unfolded.z, 0.0);
  return normalize(mix(stored, unfolded, is_octahedral));
}

void main() {
  mat4 model = transpose(mat4(instance.model));
#if SKINNED
  mat3x4 skin = mat3x4(0.0);
  for (int i = 0; i < 4; ++i) skin += palette[joints[i]] * weights[i] + palette[joints1[i]] * weights1[i];
  model *= transpose(mat4(skin));
#endif
  position = (model * vec4(stored_position * instance.position_scale.xyz + instance.position_bias.xyz, 1.0)).xyz;

  // The bitangent is made before the transform, which may mirror.
  mat3 turn = mat3(model);
  vec3 n = Direction(stored_normal.xyz, instance.position_scale.w);
  vec3 t = Direction(stored_tangent.xyz, instance.position_bias.w);
  mat3 cofactors = mat3(cross(turn[1], turn[2]), cross(turn[2], turn[0]), cross(turn[0], turn[1]));
  normal = normalize(cofactors * n) * sign(dot(turn[0], cofactors[0]));
  tangent = normalize(turn * t);
  bitangent = normalize(turn * cross(n, t)) * sign(stored_tangent.w);

  uvs = vec4(stored_uv0 * instance.uv0_mapping.xy + instance.uv0_mapping.zw,
             stored_uv1 * instance.uv1_mapping.xy + instance.uv1_mapping.zw);
  color = stored_color;
  lightmap_uv = vec3(uvs.zw * instance.lightmap.z + instance.lightmap.xy, instance.lightmap.w);
  gl_Position = frame.view_projection * vec4(position, 1.0);
}
