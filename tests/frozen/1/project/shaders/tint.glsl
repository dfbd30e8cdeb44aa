layout(set = 0, binding = 1) uniform Tint { vec4 tint; };
