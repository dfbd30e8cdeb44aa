// glTF's metallic-roughness model: GGX, with Smith's correlated shadowing and Schlick's Fresnel term.

#include "frame.glsl"

layout(binding = 6) uniform samplerCube environment_map;

struct Finish {
  vec3 diffuse;
  vec3 specular;  // Seen head on.
  float roughness;
};

// Over pi, so that it is what a white matt surface reflects.
vec3 EnvironmentIrradiance(vec3 n) {
  vec3 sum = frame.harmonics[0].rgb + frame.harmonics[1].rgb * n.y + frame.harmonics[2].rgb * n.z +
             frame.harmonics[3].rgb * n.x + frame.harmonics[4].rgb * (n.x * n.y) + frame.harmonics[5].rgb * (n.y * n.z) +
             frame.harmonics[6].rgb * (3.0 * n.z * n.z - 1.0) + frame.harmonics[7].rgb * (n.x * n.z) +
             frame.harmonics[8].rgb * (n.x * n.x - n.y * n.y);
  return max(sum, 0.0) * (frame.environment_scale / kPi);
}

vec3 EnvironmentRadiance(vec3 way, float roughness) {
  return textureLod(environment_map, way, roughness * frame.environment_last_mip).rgb * frame.environment_scale;
}

// The share of even light that the specular lobe reflects: Schlick's term, which roughness flattens.
vec3 AmbientReflectance(Finish finish, float n_dot_v) {
  vec3 grazing = max(vec3(1.0 - finish.roughness), finish.specular);
  return mix(finish.specular, grazing, pow(1.0 - n_dot_v, 5.0));
}

// For each unit of irradiance that arrives from `l`.
vec3 Reflected(Finish finish, vec3 n, vec3 v, vec3 l) {
  vec3 h = normalize(v + l);
  float n_dot_l = max(dot(n, l), 0.0);
  float n_dot_v = max(dot(n, v), 1e-4);
  float n_dot_h = dot(n, h);
  float a2 = max(pow(finish.roughness, 4.0), 1e-5);
  float spread = n_dot_h * n_dot_h * (a2 - 1.0) + 1.0;
  float visibility = 0.5 / (n_dot_l * sqrt(mix(n_dot_v * n_dot_v, 1.0, a2)) + n_dot_v * sqrt(mix(n_dot_l * n_dot_l, 1.0, a2)));
  vec3 fresnel = mix(finish.specular, vec3(1.0), pow(1.0 - clamp(dot(v, h), 0.0, 1.0), 5.0));
  return mix(finish.diffuse, vec3(a2 / (spread * spread) * visibility), fresnel) * (n_dot_l / kPi);
}

// Lambert's formula for a rectangle whose middle is at `middle`: the way to its light, with a length that is
// the irradiance for a radiance of 1. It is exact for a surface that has the whole rectangle above its horizon.
vec3 FromRectangle(vec3 middle, vec3 width, vec3 height) {
  vec3 corners[4] = vec3[](middle - (width + height) / 2.0, middle + (width - height) / 2.0,
                           middle + (width + height) / 2.0, middle - (width - height) / 2.0);
  vec3 sum = vec3(0.0);
  for (int i = 0; i < 4; ++i) {
    vec3 across = cross(corners[i], corners[(i + 1) % 4]);
    float size = max(length(across), 1e-12);
    sum += across / size * atan(size, dot(corners[i], corners[(i + 1) % 4]));
  }
  return sum * (sign(dot(cross(width, height), middle)) / 2.0);
}

// The way to light `i`, with a length that is its irradiance for an intensity of 1.
vec3 FromLight(int i, vec3 to_light, float distance2) {
  vec3 way = to_light * inversesqrt(distance2);
  vec4 aim = frame.light_aims[i];
  vec4 width = frame.light_widths[i];
  vec4 height = frame.light_heights[i];
  float cosine = -dot(way, aim.xyz);
  if (aim.w == 0.0) return way / distance2;
  if (aim.w == 1.0) {
    float inward = clamp((cosine - height.w) / max(width.w - height.w, 1e-6), 0.0, 1.0);
    return way * (inward * inward / distance2);
  }
  // Floats are too coarse for the formula where the rectangle looks small, and there it is as good as a point.
  float area = length(cross(width.xyz, height.xyz));
  if (cosine <= 0.0 || area < 1e-2 * distance2) return way * (max(cosine, 0.0) / distance2);
  return FromRectangle(to_light, width.xyz, height.xyz) / area;
}

// With no shadows. `baked_share` is 0 where a lightmap has those lights already.
vec3 DirectLight(Finish finish, vec3 at, vec3 n, vec3 v, float baked_share) {
  vec3 sum = vec3(0.0);
  for (int i = 0; i < frame.light_count; ++i) {
    vec4 place = frame.light_places[i];
    vec3 to_light = place.w < 0.0 ? place.xyz : place.xyz - at;
    float distance2 = max(dot(to_light, to_light), 1e-4);
    float reach = place.w > 0.0 ? distance2 / (place.w * place.w) : 0.0;
    vec3 arriving = FromLight(i, to_light, distance2);
    float strength = clamp(1.0 - reach * reach, 0.0, 1.0) * length(arriving) * mix(1.0, baked_share, frame.light_colors[i].w);
    if (strength > 0.0) sum += frame.light_colors[i].rgb * strength * Reflected(finish, n, v, normalize(arriving));
  }
  return sum;
}
