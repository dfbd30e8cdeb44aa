// A `.pipeline` as it was written. Its selectors become variants once its shaders' keywords are known.
#pragma once

#include <string>
#include <vector>

#include "base/serial.h"
#include "galley/pipeline_view.h"

namespace galley::pipeline_kind {

struct Selector {
  std::string text;
  std::uint32_t line = 0;
};

struct CanonicalPipeline {
  PipelineState state;
  std::vector<ShaderStage> stages;  ///< Each is the shader in the reference slot of the same index.
  std::vector<ColorTarget> targets;
  std::vector<PipelineStream> streams;
  std::vector<PipelineAttribute> attributes;
  std::vector<Selector> selectors;
};

// Spellings, in the order of each enum.
inline constexpr std::array kTopologies = {"points", "lines", "line_strip", "triangles", "triangle_strip"};
inline constexpr std::array kCullModes = {"none", "front", "back"};
inline constexpr std::array kWindings = {"ccw", "cw"};
inline constexpr std::array kPolygonModes = {"fill", "line", "point"};
inline constexpr std::array kCompareOps = {"never",   "less",      "equal",         "less_equal",
                                           "greater", "not_equal", "greater_equal", "always"};
inline constexpr std::array kStencilOps = {"keep",      "zero",   "replace",        "increment",
                                           "decrement", "invert", "increment_wrap", "decrement_wrap"};
inline constexpr std::array kBlendOps = {"add", "subtract", "reverse_subtract", "min", "max"};
inline constexpr std::array kBlendFactors = {"zero",      "one",
                                             "src_color", "one_minus_src_color",
                                             "dst_color", "one_minus_dst_color",
                                             "src_alpha", "one_minus_src_alpha",
                                             "dst_alpha", "one_minus_dst_alpha"};
inline constexpr std::array kTargetFormats = {
    "none",       "d16",     "d32",      "d24s8", "d32s8", "r8",      "rg8",  "rgba8", "rgba8_srgb", "bgra8",
    "bgra8_srgb", "rgb10a2", "rg11b10f", "r16f",  "rg16f", "rgba16f", "r32f", "rg32f", "rgba32f",    "r32ui"};
inline constexpr std::array kDynamicStates = {"cull", "front_face", "vertex_input", "depth_bias",
                                              "stencil_reference"};
inline constexpr std::array kVertexFormats = {
    "float32x2", "float32x3", "float32x4", "float16x2", "float16x4", "uint8x4",   "uint16x2", "uint16x4",
    "unorm8x4",  "unorm16x2", "unorm16x4", "snorm8x4",  "snorm16x2", "snorm16x4", "snorm10x3"};

void Fields(auto& visit, Is<Selector> auto& selector) {
  visit(selector.text, selector.line);
}

void Fields(auto& visit, Is<CanonicalPipeline> auto& pipeline) {
  visit(pipeline.state, pipeline.stages, pipeline.targets, pipeline.streams, pipeline.attributes,
        pipeline.selectors);
}

}  // namespace galley::pipeline_kind
