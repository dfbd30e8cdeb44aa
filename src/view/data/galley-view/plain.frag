// An unlit material; or any material's normals, from -1 to 1 as bytes from 0 to 255.
#version 450
#pragma variant SHOW COLOR NORMALS
#pragma variant_collapse SHOW=COLOR NORMAL_MAP

#include "surface.glsl"

layout(location = 0) out vec4 result;

void main() {
  vec4 base = BaseColor();
#if SHOW == NORMALS
  result = vec4(AsStored(ShadingNormal() * 0.5 + 0.5), 1.0);
#else
  result = vec4(base.rgb, 1.0) * base.a;
#endif
}
