// A texture, fitted to the screen: layers or slices side by side, a cube unrolled. Or the environment, as a backdrop.
#version 450
#pragma variant SHAPE FLAT ARRAY VOLUME CUBE SKY

#include "frame.glsl"

layout(binding = 1) uniform Picture {
  vec2 fit;  // The screen's size over the picture's.
  float layers;
  float is_encoded;  // The texels are no colours, and are shown as they are stored.
  float is_normal_map;
  float is_hdr;
  float is_premultiplied;
} picture;

#if SHAPE == FLAT
layout(binding = 2) uniform sampler2D picture_map;
#elif SHAPE == ARRAY
layout(binding = 2) uniform sampler2DArray picture_map;
#elif SHAPE == VOLUME
layout(binding = 2) uniform sampler3D picture_map;
#else
layout(binding = 2) uniform samplerCube picture_map;
#endif

layout(location = 0) in vec2 screen;
layout(location = 0) out vec4 result;

void main() {
#if SHAPE == SKY
  vec4 near = frame.inverse_view_projection * vec4(screen, 1.0, 1.0);
  result = vec4(ToneMap(textureLod(picture_map, near.xyz / near.w - frame.camera, 1.0).rgb), 1.0);
#else
  vec2 uv = screen * picture.fit * 0.5 + 0.5;
#if SHAPE == FLAT
  vec4 texel = texture(picture_map, uv);
#elif SHAPE == ARRAY
  float across = uv.x * picture.layers;
  vec4 texel = textureGrad(picture_map, vec3(fract(across), uv.y, floor(across)), vec2(dFdx(across), 0.0), dFdy(uv));
#elif SHAPE == VOLUME
  float across = uv.x * picture.layers;
  vec4 texel = textureLod(picture_map, vec3(fract(across), uv.y, (floor(across) + 0.5) / picture.layers), 0.0);
#else
  vec2 angles = (uv - 0.5) * vec2(2.0 * kPi, kPi);
  vec4 texel = textureLod(picture_map, vec3(sin(angles.x) * cos(angles.y), -sin(angles.y), -cos(angles.x) * cos(angles.y)), 0.0);
#endif
  if (uv != clamp(uv, 0.0, 1.0)) discard;
  if (picture.is_normal_map > 0.0) texel.b = UnpackNormal(texel.rg).z * 0.5 + 0.5;
  if (picture.is_encoded > 0.0) texel.rgb = AsStored(texel.rgb);
  if (picture.is_hdr > 0.0) texel.rgb = ToneMap(texel.rgb);
  ivec2 square = ivec2(gl_FragCoord.xy) / 12;
  vec3 checks = vec3(((square.x ^ square.y) & 1) == 0 ? 0.2 : 0.3);
  result = vec4(texel.rgb * max(texel.a, picture.is_premultiplied) + checks * (1.0 - texel.a), 1.0);
#endif
}
