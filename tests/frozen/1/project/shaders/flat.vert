#version 450
layout(location = 0) in vec3 position;
layout(push_constant) uniform Draw { mat4 to_clip; };
void main() { gl_Position = to_clip * vec4(position, 1.0); }
