#version 450
#pragma variant METAL_ROUGH_MAP 0 1
#pragma variant OCCLUSION_MAP 0 1
#pragma variant EMISSIVE_MAP 0 1
#pragma variant LIGHTMAP 0 1
#pragma variant LIGHTS 0 1

#include "lighting.glsl"
#include "surface.glsl"

layout(binding = 7) uniform sampler2D metallic_map;
layout(binding = 8) uniform sampler2D roughness_map;
layout(binding = 9) uniform sampler2D occlusion_map;
layout(binding = 10) uniform sampler2D emissive_map;
#if LIGHTMAP
layout(binding = 11) uniform sampler2DArray lightmap;
#endif

layout(location = 0) out vec4 result;  // Premultiplied.

void main() {
  vec4 base = BaseColor();
  vec3 n = ShadingNormal();
  vec3 v = normalize(frame.camera - position);

  float metallic = material.metallic;
  float roughness = material.roughness;
#if METAL_ROUGH_MAP
  metallic *= SampleChannel(metallic_map, material.metallic_uv);
  roughness *= SampleChannel(roughness_map, material.roughness_uv);
#endif
  vec3 unreflected = base.rgb * (1.0 - metallic);
  Finish finish = Finish(unreflected * (1.0 - material.transmission), mix(vec3(0.04), base.rgb, metallic), roughness);

#if LIGHTMAP
  vec3 even = texture(lightmap, lightmap_uv).rgb;
  vec3 irradiance = even;
#else
  vec3 even = frame.sky;
  vec3 irradiance = even + EnvironmentIrradiance(n);
#endif
  vec3 reflectance = AmbientReflectance(finish, clamp(dot(n, v), 0.0, 1.0));
  vec3 light = mix(finish.diffuse * irradiance, even + EnvironmentRadiance(reflect(-v, n), roughness), reflectance);
#if OCCLUSION_MAP
  light *= mix(1.0, Sample(occlusion_map, material.occlusion_uv).r, material.occlusion_strength);
#endif
#if LIGHTS
  light += DirectLight(finish, position, n, v, 1.0 - LIGHTMAP);
#endif

  vec3 emitted = material.emissive;
#if EMISSIVE_MAP
  emitted *= Sample(emissive_map, material.emissive_uv).rgb;
#endif
  // Glass is only see-through: it neither tints nor bends.
  float passed = material.transmission * dot(unreflected * (1.0 - reflectance), vec3(1.0 / 3.0));
  result = vec4(ToneMap(light + emitted), 1.0 - passed) * base.a;
}
