#include "galley/pipeline_view.h"

#include <bit>

#include "formats/pipeline/pipeline_layout.h"

namespace galley {
namespace {

pipeline_layout::Header PipelineHeader(ByteSpan file) {
  return LoadAt<pipeline_layout::Header>(file, 0);
}

bool IsValidState(const PipelineState& state) {
  const StencilState& stencil = state.stencil;
  return (state.topology <= Topology::kTriangleStrip || state.topology == Topology::kPatches) &&
         state.cull <= CullMode::kBack && state.front_face <= Winding::kClockwise &&
         state.polygon <= PolygonMode::kPoint && std::has_single_bit(state.samples) &&
         state.depth_format <= TargetFormat::kD32S8 && state.depth_compare <= CompareOp::kAlways &&
         stencil.compare <= CompareOp::kAlways && stencil.pass <= StencilOp::kDecrementWrap &&
         stencil.fail <= StencilOp::kDecrementWrap && stencil.depth_fail <= StencilOp::kDecrementWrap;
}

bool IsValidTarget(const ColorTarget& target) {
  const auto is_valid = [](const BlendEquation& blend) {
    return blend.source <= BlendFactor::kOneMinusDstAlpha &&
           blend.destination <= BlendFactor::kOneMinusDstAlpha && blend.op <= BlendOp::kMax;
  };
  return target.format >= TargetFormat::kR8 && target.format <= TargetFormat::kR32ui &&
         target.write_mask <= 0xf && is_valid(target.color) && is_valid(target.alpha);
}

bool IsValidPipeline(ByteSpan file, const pipeline_layout::Header& header) {
  return IsValidState(header.state) && header.stages.count > 0 &&
         header.stages.count <= pipeline_layout::kMostStages &&
         header.targets.count <= pipeline_layout::kMostTargets && header.streams.FitsIn(file) &&
         header.stages.AllAre(file, [](ShaderStage stage) { return stage <= ShaderStage::kMesh; }) &&
         header.targets.AllAre(file, IsValidTarget) &&
         header.variants.AllAre(file, [&](ByteTable text) { return text.FitsIn(file); }) &&
         header.attributes.AllAre(file, [&](const PipelineAttribute& attribute) {
           return attribute.format <= VertexFormat::kSnorm10x3 && attribute.stream < header.streams.count;
         });
}

}  // namespace

Result<PipelineView> PipelineView::Open(ByteSpan bytes) {
  GALLEY_ASSIGN(const auto header, ReadFileHeader<pipeline_layout::Header>(bytes, kKind));
  if (!IsValidPipeline(bytes, header)) return DamagedFile(kKind);
  return PipelineView(bytes);
}

std::uint32_t PipelineView::StageCount() const {
  return PipelineHeader(bytes_).stages.count;
}

ShaderStage PipelineView::Stage(std::uint32_t index) const {
  return PipelineHeader(bytes_).stages.At(bytes_, index);
}

std::uint32_t PipelineView::VariantCount() const {
  return PipelineHeader(bytes_).variants.count;
}

std::string_view PipelineView::Variant(std::uint32_t index) const {
  return AsText(PipelineHeader(bytes_).variants.At(bytes_, index).In(bytes_));
}

PipelineState PipelineView::State() const {
  return PipelineHeader(bytes_).state;
}

std::uint32_t PipelineView::TargetCount() const {
  return PipelineHeader(bytes_).targets.count;
}

ColorTarget PipelineView::Target(std::uint32_t index) const {
  return PipelineHeader(bytes_).targets.At(bytes_, index);
}

std::uint32_t PipelineView::StreamCount() const {
  return PipelineHeader(bytes_).streams.count;
}

PipelineStream PipelineView::Stream(std::uint32_t index) const {
  return PipelineHeader(bytes_).streams.At(bytes_, index);
}

std::uint32_t PipelineView::AttributeCount() const {
  return PipelineHeader(bytes_).attributes.count;
}

PipelineAttribute PipelineView::Attribute(std::uint32_t index) const {
  return PipelineHeader(bytes_).attributes.At(bytes_, index);
}

}  // namespace galley
