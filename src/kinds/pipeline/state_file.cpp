#include "kinds/pipeline/state_file.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>

#include "formats/mesh/mesh_layout.h"
#include "formats/pipeline/pipeline_layout.h"
#include "steps/toml_values.h"

namespace galley::pipeline_kind {
namespace {

constexpr std::size_t kFirstColorFormat = static_cast<std::size_t>(TargetFormat::kR8);

template <typename Number>
Status ReadWhole(const toml::table& table, std::string_view key, std::int64_t least, std::int64_t most,
                 Number& out) {
  GALLEY_ASSIGN(const std::optional<std::uint64_t> number, CountAt(table, key, least, most));
  if (number) out = static_cast<Number>(*number);
  return {};
}

template <typename Number>
Status ReadSwitch(const toml::table& table, std::string_view key, Number& out) {
  bool flag = out != 0;
  GALLEY_TRY(ReadFlag(table, key, flag));
  out = flag ? 1 : 0;
  return {};
}

Status ReadRaster(const toml::table& table, PipelineState& state) {
  GALLEY_TRY(CheckKeys(table, {"topology", "patch_points", "cull", "front_face", "polygon", "samples",
                               "alpha_to_coverage", "dynamic"}));
  GALLEY_TRY(ReadChoice(table, "topology", kTopologies, state.topology));
  GALLEY_TRY(ReadWhole(table, "patch_points", 1, 32, state.patch_points));
  GALLEY_TRY(ReadChoice(table, "cull", kCullModes, state.cull));
  GALLEY_TRY(ReadChoice(table, "front_face", kWindings, state.front_face));
  GALLEY_TRY(ReadChoice(table, "polygon", kPolygonModes, state.polygon));
  GALLEY_TRY(ReadWhole(table, "samples", 1, 64, state.samples));
  if (!std::has_single_bit(state.samples))
    return ErrorAt(*table.get("samples"), "samples must be a power of two");
  GALLEY_TRY(ReadSwitch(table, "alpha_to_coverage", state.alpha_to_coverage));
  GALLEY_ASSIGN(const std::vector<std::string> dynamic, TextsAt(table, "dynamic"));
  for (const std::string& name : dynamic) {
    const auto* found = std::ranges::find(kDynamicStates, name);
    if (found == kDynamicStates.end())
      return ErrorAt(*table.get("dynamic"), fmt::format(R"("{}" cannot be dynamic)", name),
                     fmt::format("these can: {}", fmt::join(kDynamicStates, ", ")));
    state.dynamic |= static_cast<std::uint16_t>(1U << (found - kDynamicStates.begin()));
  }
  return {};
}

Status ReadDepth(const toml::table& table, PipelineState& state) {
  GALLEY_TRY(CheckKeys(table, {"format", "compare", "write", "bias", "bias_slope"}));
  state.depth_format = TargetFormat::kD32;
  GALLEY_TRY(
      ReadChoice(table, "format", std::span(kTargetFormats).first(kFirstColorFormat), state.depth_format));
  GALLEY_TRY(ReadChoice(table, "compare", kCompareOps, state.depth_compare));
  GALLEY_TRY(ReadSwitch(table, "write", state.depth_write));
  GALLEY_TRY(ReadNumbers(table, "bias", {&state.depth_bias, 1}));
  return ReadNumbers(table, "bias_slope", {&state.depth_bias_slope, 1});
}

Status ReadStencil(const toml::table& table, PipelineState& state) {
  GALLEY_TRY(
      CheckKeys(table, {"compare", "pass", "fail", "depth_fail", "reference", "read_mask", "write_mask"}));
  if (state.depth_format < TargetFormat::kD24S8)
    return ErrorAt(table, "the depth format has no stencil",
                   R"(under [depth], set format = "d24s8" or "d32s8")");
  StencilState& stencil = state.stencil;
  stencil.is_enabled = 1;
  GALLEY_TRY(ReadChoice(table, "compare", kCompareOps, stencil.compare));
  GALLEY_TRY(ReadChoice(table, "pass", kStencilOps, stencil.pass));
  GALLEY_TRY(ReadChoice(table, "fail", kStencilOps, stencil.fail));
  GALLEY_TRY(ReadChoice(table, "depth_fail", kStencilOps, stencil.depth_fail));
  GALLEY_TRY(ReadWhole(table, "reference", 0, 255, stencil.reference));
  GALLEY_TRY(ReadWhole(table, "read_mask", 0, 255, stencil.read_mask));
  return ReadWhole(table, "write_mask", 0, 255, stencil.write_mask);
}

Status ReadEquation(const toml::table& target, std::string_view key, BlendEquation& equation) {
  GALLEY_ASSIGN(const toml::table* table, TableAt(target, key));
  GALLEY_TRY(CheckKeys(*table, {"source", "destination", "op"}));
  GALLEY_TRY(ReadChoice(*table, "source", kBlendFactors, equation.source));
  GALLEY_TRY(ReadChoice(*table, "destination", kBlendFactors, equation.destination));
  return ReadChoice(*table, "op", kBlendOps, equation.op);
}

Status ReadTarget(const toml::table& table, ColorTarget& target) {
  GALLEY_TRY(CheckKeys(table, {"format", "blend", "color", "alpha", "write"}));
  GALLEY_ASSIGN(const auto format,
                ChoiceAt(table, "format", std::span(kTargetFormats).subspan(kFirstColorFormat)));
  if (format) target.format = static_cast<TargetFormat>(kFirstColorFormat + *format);

  using enum BlendFactor;
  constexpr std::array kBlends = {"none", "alpha", "premultiplied", "additive", "multiply"};
  constexpr BlendEquation kOver = {kOne, kOneMinusSrcAlpha};
  constexpr std::array<std::array<BlendEquation, 2>, kBlends.size()> kEquations = {
      {{},
       {{{kSrcAlpha, kOneMinusSrcAlpha}, kOver}},
       {kOver, kOver},
       {{{kOne, kOne}, {kOne, kOne}}},
       {{{kDstColor, kZero}, {kZero, kOne}}}}};
  GALLEY_ASSIGN(const auto blend, ChoiceAt(table, "blend", kBlends));
  target.color = kEquations.at(blend.value_or(0))[0];
  target.alpha = kEquations.at(blend.value_or(0))[1];
  GALLEY_TRY(ReadEquation(table, "color", target.color));
  GALLEY_TRY(ReadEquation(table, "alpha", target.alpha));

  GALLEY_ASSIGN(const auto channels, TextAt(table, "write"));
  if (channels) target.write_mask = 0;
  for (const char channel : channels.value_or("")) {
    const std::size_t bit = std::string_view("rgba").find(channel);
    if (bit == std::string_view::npos)
      return ErrorAt(*table.get("write"), R"(write takes some of the letters "rgba")");
    target.write_mask |= static_cast<std::uint8_t>(1U << bit);
  }
  return {};
}

Status ReadStream(const toml::table& table, CanonicalPipeline& pipeline) {
  constexpr std::int64_t kLongestStride = 2048;
  GALLEY_TRY(CheckKeys(table, {"stride", "per_instance", "attributes"}));
  GALLEY_ASSIGN(const auto attributes, TablesAt(table, "attributes"));
  PipelineAttribute next{.stream = static_cast<std::uint16_t>(pipeline.streams.size())};
  PipelineStream& stream = pipeline.streams.emplace_back();
  for (const toml::table* attribute : attributes) {
    GALLEY_TRY(CheckKeys(*attribute, {"location", "format", "offset"}));
    if (!attribute->contains("location") || !attribute->contains("format"))
      return ErrorAt(*attribute, "an attribute needs a location and a format",
                     R"(write it like { location = 0, format = "float32x3" })");
    GALLEY_TRY(ReadWhole(*attribute, "location", 0, pipeline_layout::kMostAttributes - 1, next.location));
    GALLEY_TRY(ReadChoice(*attribute, "format", kVertexFormats, next.format));
    GALLEY_TRY(ReadWhole(*attribute, "offset", 0, kLongestStride - 1, next.offset));
    if (std::ranges::count(pipeline.attributes, next.location, &PipelineAttribute::location) > 0)
      return ErrorAt(*attribute, fmt::format("two attributes have the location {}", next.location));
    pipeline.attributes.push_back(next);
    next.offset = static_cast<std::uint16_t>(next.offset + mesh_layout::SizeOf(next.format));
    stream.stride = std::max(stream.stride, next.offset);
  }
  GALLEY_TRY(ReadWhole(table, "stride", stream.stride, kLongestStride, stream.stride));
  return ReadSwitch(table, "per_instance", stream.is_per_instance);
}

Status ReadTargets(const toml::table& root, CanonicalPipeline& pipeline) {
  GALLEY_ASSIGN(const auto targets, TablesAt(root, "targets"));
  if (targets.size() > pipeline_layout::kMostTargets)
    return ErrorAt(*targets.back(),
                   fmt::format("a pipeline has at most {} targets", pipeline_layout::kMostTargets));
  for (const toml::table* target : targets) GALLEY_TRY(ReadTarget(*target, pipeline.targets.emplace_back()));
  if (!root.contains("targets") && std::ranges::count(pipeline.stages, ShaderStage::kFragment) > 0)
    pipeline.targets.emplace_back();
  return {};
}

}  // namespace

Result<std::vector<const toml::table*>> TablesAt(const toml::table& table, std::string_view key) {
  const toml::node* node = table.get(key);
  std::vector<const toml::table*> tables;
  if (node == nullptr) return tables;
  if (const toml::array* array = node->as_array()) {
    for (const toml::node& item : *array) tables.push_back(item.as_table());
  } else {
    tables.push_back(node->as_table());
  }
  if (std::ranges::count(tables, nullptr) == 0) return tables;
  return ErrorAt(*node, fmt::format("{} must be tables", key),
                 fmt::format("start each with a line that says [[{}]]", key));
}

Status ReadFixedState(const toml::table& root, CanonicalPipeline& pipeline) {
  PipelineState& state = pipeline.state;
  GALLEY_ASSIGN(const toml::table* raster, TableAt(root, "state"));
  GALLEY_ASSIGN(const toml::table* depth, TableAt(root, "depth"));
  GALLEY_ASSIGN(const toml::table* stencil, TableAt(root, "stencil"));
  GALLEY_TRY(ReadRaster(*raster, state));
  if (root.contains("depth")) GALLEY_TRY(ReadDepth(*depth, state));
  if (root.contains("stencil")) GALLEY_TRY(ReadStencil(*stencil, state));
  if (std::ranges::count(pipeline.stages, ShaderStage::kTessControl) > 0) state.topology = Topology::kPatches;
  GALLEY_ASSIGN(const auto streams, TablesAt(root, "vertex_streams"));
  if (streams.size() > pipeline_layout::kMostAttributes)
    return ErrorAt(*streams.back(), "there are more vertex streams than any device takes");
  for (const toml::table* stream : streams) GALLEY_TRY(ReadStream(*stream, pipeline));
  return ReadTargets(root, pipeline);
}

}  // namespace galley::pipeline_kind
