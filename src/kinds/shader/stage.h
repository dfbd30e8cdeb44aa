// Which stage a file is for, and whether it is a shader at all.
#pragma once

#include <array>

#include "galley/importer.h"
#include "galley/shader_view.h"

namespace galley::shader {

/// How settings and files spell the values of ShaderStage.
inline constexpr std::array<std::string_view, 14> kStageNames = {
    "vertex", "tess_control",   "tess_evaluation", "geometry",    "fragment", "compute",      "task",
    "mesh",   "ray_generation", "any_hit",         "closest_hit", "miss",     "intersection", "callable"};

inline std::string_view NameOf(ShaderStage stage) {
  return kStageNames.at(static_cast<std::size_t>(stage));
}

std::optional<ShaderStage> StageOfExtension(std::string_view extension);

/// Accepts a stage's name, its extension, or what glslc or Direct3D call it.
std::optional<ShaderStage> ParseStage(std::string_view word);

/// Returns the stage that a name such as "a.frag", "a.frag.glsl" or "a.ps.hlsl" gives.
std::optional<ShaderStage> StageOfFileName(std::string_view path);

std::optional<Include> TestForInclude(std::string_view file_name, ByteSpan content, const Settings& settings);

}  // namespace galley::shader
