#include "vulkan/graphics_state.h"

#include "galley/vulkan_uploader.h"

namespace galley::vulkan {
namespace {

VkFormat FormatOfTarget(TargetFormat format) {
  constexpr std::array kFormats = {VK_FORMAT_UNDEFINED,
                                   VK_FORMAT_D16_UNORM,
                                   VK_FORMAT_D32_SFLOAT,
                                   VK_FORMAT_D24_UNORM_S8_UINT,
                                   VK_FORMAT_D32_SFLOAT_S8_UINT,
                                   VK_FORMAT_R8_UNORM,
                                   VK_FORMAT_R8G8_UNORM,
                                   VK_FORMAT_R8G8B8A8_UNORM,
                                   VK_FORMAT_R8G8B8A8_SRGB,
                                   VK_FORMAT_B8G8R8A8_UNORM,
                                   VK_FORMAT_B8G8R8A8_SRGB,
                                   VK_FORMAT_A2B10G10R10_UNORM_PACK32,
                                   VK_FORMAT_B10G11R11_UFLOAT_PACK32,
                                   VK_FORMAT_R16_SFLOAT,
                                   VK_FORMAT_R16G16_SFLOAT,
                                   VK_FORMAT_R16G16B16A16_SFLOAT,
                                   VK_FORMAT_R32_SFLOAT,
                                   VK_FORMAT_R32G32_SFLOAT,
                                   VK_FORMAT_R32G32B32A32_SFLOAT,
                                   VK_FORMAT_R32_UINT};
  static_assert(kFormats.size() == static_cast<std::size_t>(TargetFormat::kR32ui) + 1);
  return kFormats[static_cast<std::size_t>(format)];
}

/// Whether `ours` has Vulkan's number. The last of an enum vouches for those before it.
constexpr bool Agrees(auto ours, auto theirs) {
  return static_cast<int>(ours) == static_cast<int>(theirs);
}

static_assert(Agrees(Topology::kTriangleStrip, VK_PRIMITIVE_TOPOLOGY_TRIANGLE_STRIP) &&
              Agrees(Topology::kPatches, VK_PRIMITIVE_TOPOLOGY_PATCH_LIST));
static_assert(Agrees(CullMode::kBack, VK_CULL_MODE_BACK_BIT) &&
              Agrees(Winding::kClockwise, VK_FRONT_FACE_CLOCKWISE));
static_assert(Agrees(PolygonMode::kPoint, VK_POLYGON_MODE_POINT) &&
              Agrees(CompareOp::kAlways, VK_COMPARE_OP_ALWAYS));
static_assert(Agrees(StencilOp::kDecrementWrap, VK_STENCIL_OP_DECREMENT_AND_WRAP) &&
              Agrees(BlendOp::kMax, VK_BLEND_OP_MAX));
static_assert(Agrees(BlendFactor::kOneMinusDstAlpha, VK_BLEND_FACTOR_ONE_MINUS_DST_ALPHA));
static_assert(Agrees(1 << static_cast<int>(ShaderStage::kCallable), VK_SHADER_STAGE_CALLABLE_BIT_KHR));

}  // namespace

GraphicsState::GraphicsState(const PipelineRecipe& recipe) : sources_(recipe.sources) {
  const PipelineState state = recipe.List().State();
  SetVertexInput(recipe.List());
  SetRaster(state);
  SetTargets(recipe.List());
  SetDepth(state);
  constexpr std::array kDynamic = {VK_DYNAMIC_STATE_CULL_MODE, VK_DYNAMIC_STATE_FRONT_FACE,
                                   VK_DYNAMIC_STATE_VERTEX_INPUT_EXT, VK_DYNAMIC_STATE_DEPTH_BIAS,
                                   VK_DYNAMIC_STATE_STENCIL_REFERENCE};
  for (std::size_t i = 0; i < kDynamic.size(); ++i) {
    if (state.IsDynamic(static_cast<DynamicState>(i))) dynamic_states_.push_back(kDynamic[i]);
  }
  dynamic_ = {VK_STRUCTURE_TYPE_PIPELINE_DYNAMIC_STATE_CREATE_INFO, nullptr, 0, CountOf(dynamic_states_),
              dynamic_states_.data()};
}

void GraphicsState::SetVertexInput(const PipelineView& list) {
  for (std::uint32_t i = 0; i < list.StreamCount(); ++i)
    streams_.push_back(
        {i, list.Stream(i).stride,
         list.Stream(i).is_per_instance != 0 ? VK_VERTEX_INPUT_RATE_INSTANCE : VK_VERTEX_INPUT_RATE_VERTEX});
  for (std::uint32_t i = 0; i < list.AttributeCount(); ++i) {
    const PipelineAttribute each = list.Attribute(i);
    attributes_.push_back(
        {each.location, each.stream, static_cast<VkFormat>(FormatOf(each.format)), each.offset});
  }
  vertex_input_ = {VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO,
                   nullptr,
                   0,
                   CountOf(streams_),
                   streams_.data(),
                   CountOf(attributes_),
                   attributes_.data()};
}

void GraphicsState::SetRaster(const PipelineState& state) {
  assembly_ = {VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO, nullptr, 0,
               static_cast<VkPrimitiveTopology>(state.topology)};
  tessellation_ = {VK_STRUCTURE_TYPE_PIPELINE_TESSELLATION_STATE_CREATE_INFO, nullptr, 0, state.patch_points};
  viewport_ = {
      .sType = VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO, .viewportCount = 1, .scissorCount = 1};
  raster_ = {.sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO,
             .polygonMode = static_cast<VkPolygonMode>(state.polygon),
             .cullMode = static_cast<VkCullModeFlags>(state.cull),
             .frontFace = static_cast<VkFrontFace>(state.front_face),
             .depthBiasEnable = state.depth_bias != 0 || state.depth_bias_slope != 0 ||
                                state.IsDynamic(DynamicState::kDepthBias),
             .depthBiasConstantFactor = state.depth_bias,
             .depthBiasSlopeFactor = state.depth_bias_slope,
             .lineWidth = 1};
  multisample_ = {.sType = VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
                  .rasterizationSamples = static_cast<VkSampleCountFlagBits>(state.samples),
                  .alphaToCoverageEnable = state.alpha_to_coverage != 0};
}

void GraphicsState::SetDepth(const PipelineState& state) {
  const StencilState& stencil = state.stencil;
  const VkStencilOpState face{static_cast<VkStencilOp>(stencil.fail),
                              static_cast<VkStencilOp>(stencil.pass),
                              static_cast<VkStencilOp>(stencil.depth_fail),
                              static_cast<VkCompareOp>(stencil.compare),
                              stencil.read_mask,
                              stencil.write_mask,
                              stencil.reference};
  const bool has_depth = state.depth_format != TargetFormat::kNone;
  depth_ = {.sType = VK_STRUCTURE_TYPE_PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO,
            .depthTestEnable = has_depth,
            .depthWriteEnable = has_depth && state.depth_write != 0,
            .depthCompareOp = static_cast<VkCompareOp>(state.depth_compare),
            .stencilTestEnable = stencil.is_enabled != 0,
            .front = face,
            .back = face};
  rendering_.depthAttachmentFormat = FormatOfTarget(state.depth_format);
  if (state.depth_format >= TargetFormat::kD24S8)
    rendering_.stencilAttachmentFormat = rendering_.depthAttachmentFormat;
}

void GraphicsState::SetTargets(const PipelineView& list) {
  const auto factor = [](BlendFactor each) { return static_cast<VkBlendFactor>(each); };
  for (std::uint32_t i = 0; i < list.TargetCount(); ++i) {
    const ColorTarget target = list.Target(i);
    formats_.push_back(i == 0 && sources_.color_format != 0 ? static_cast<VkFormat>(sources_.color_format)
                                                            : FormatOfTarget(target.format));
    blends_.push_back({target.Blends(), factor(target.color.source), factor(target.color.destination),
                       static_cast<VkBlendOp>(target.color.op), factor(target.alpha.source),
                       factor(target.alpha.destination), static_cast<VkBlendOp>(target.alpha.op),
                       target.write_mask});
  }
  blend_ = {.sType = VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
            .attachmentCount = CountOf(blends_),
            .pAttachments = blends_.data()};
  rendering_ = {VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO, nullptr, 0, CountOf(formats_),
                formats_.data()};
}

VkGraphicsPipelineCreateInfo GraphicsState::Describe(std::span<const VkPipelineShaderStageCreateInfo> stages,
                                                     VkPipelineLayout layout) const {
  return {VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
          sources_.render_pass == nullptr ? &rendering_ : nullptr,
          0,
          CountOf(stages),
          stages.data(),
          &vertex_input_,
          &assembly_,
          assembly_.topology == VK_PRIMITIVE_TOPOLOGY_PATCH_LIST ? &tessellation_ : nullptr,
          &viewport_,
          &raster_,
          &multisample_,
          &depth_,
          &blend_,
          &dynamic_,
          layout,
          sources_.render_pass,
          sources_.subpass};
}

}  // namespace galley::vulkan
