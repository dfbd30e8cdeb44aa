// Reads a cooked `.pipeline` file in place: the shaders and fixed state from which a game builds GPU
// pipelines. The manual is docs/pipelines.md.
//
// Where Vulkan has an enum for the same thing, the values here have Vulkan's numbers.
#pragma once

#include "galley/shader_view.h"
#include "galley/space.h"
#include "galley/vertex_attribute.h"

namespace galley {

enum class Topology : std::uint8_t { kPoints, kLines, kLineStrip, kTriangles, kTriangleStrip, kPatches = 10 };
enum class CullMode : std::uint8_t { kNone, kFront, kBack };
enum class PolygonMode : std::uint8_t { kFill, kLine, kPoint };
enum class CompareOp : std::uint8_t {
  kNever,
  kLess,
  kEqual,
  kLessEqual,
  kGreater,
  kNotEqual,
  kGreaterEqual,
  kAlways
};
enum class StencilOp : std::uint8_t {
  kKeep,
  kZero,
  kReplace,
  kIncrement,
  kDecrement,
  kInvert,
  kIncrementWrap,
  kDecrementWrap
};
enum class BlendOp : std::uint8_t { kAdd, kSubtract, kReverseSubtract, kMin, kMax };
enum class BlendFactor : std::uint8_t {
  kZero,
  kOne,
  kSrcColor,
  kOneMinusSrcColor,
  kDstColor,
  kOneMinusDstColor,
  kSrcAlpha,
  kOneMinusSrcAlpha,
  kDstAlpha,
  kOneMinusDstAlpha,
};

/// The format of a colour or depth attachment. Later versions may add formats, but never renumber these.
enum class TargetFormat : std::uint8_t {
  kNone,
  kD16,
  kD32,
  kD24S8,
  kD32S8,
  kR8,
  kRg8,
  kRgba8,
  kRgba8Srgb,
  kBgra8,
  kBgra8Srgb,
  kRgb10a2,
  kRg11b10f,
  kR16f,
  kRg16f,
  kRgba16f,
  kR32f,
  kRg32f,
  kRgba32f,
  kR32ui,
};

/// State that the game sets while it draws, instead of building it into the pipeline. The viewport and the
/// scissor are always set that way.
enum class DynamicState : std::uint8_t { kCull, kFrontFace, kVertexInput, kDepthBias, kStencilReference };

struct BlendEquation {
  BlendFactor source = BlendFactor::kOne;
  BlendFactor destination = BlendFactor::kZero;
  BlendOp op = BlendOp::kAdd;

  friend bool operator==(const BlendEquation&, const BlendEquation&) = default;
};

/// One colour attachment, and how the pipeline writes to it.
struct ColorTarget {
  TargetFormat format = TargetFormat::kRgba8Srgb;
  std::uint8_t write_mask = 0xf;  ///< One bit for each channel that is written. Red is the lowest.
  BlendEquation color;
  BlendEquation alpha;

  /// Returns whether blending must be enabled for this target.
  bool Blends() const { return color != BlendEquation() || alpha != BlendEquation(); }
};

struct StencilState {
  CompareOp compare = CompareOp::kAlways;
  StencilOp pass = StencilOp::kKeep;
  StencilOp fail = StencilOp::kKeep;
  StencilOp depth_fail = StencilOp::kKeep;
  std::uint8_t reference = 0;
  std::uint8_t read_mask = 0xff;
  std::uint8_t write_mask = 0xff;
  std::uint8_t is_enabled = 0;
};

/// The fixed state of a graphics pipeline. The members that are flags hold 0 or 1.
struct PipelineState {
  float depth_bias = 0;
  float depth_bias_slope = 0;
  Topology topology = Topology::kTriangles;
  std::uint8_t patch_points = 3;
  CullMode cull = CullMode::kBack;
  Winding front_face = Winding::kCounterClockwise;
  PolygonMode polygon = PolygonMode::kFill;
  std::uint8_t samples = 1;
  std::uint8_t alpha_to_coverage = 0;
  TargetFormat depth_format = TargetFormat::kNone;
  CompareOp depth_compare = CompareOp::kLessEqual;
  std::uint8_t depth_write = 1;
  std::uint16_t dynamic = 0;  ///< Bit `i` is set if the DynamicState with the value `i` is dynamic.
  StencilState stencil;

  bool IsDynamic(DynamicState state) const { return (dynamic >> static_cast<unsigned>(state) & 1U) != 0; }
};

/// One vertex buffer that the pipeline reads.
struct PipelineStream {
  std::uint16_t stride = 0;
  std::uint16_t is_per_instance = 0;
};

/// One input of the vertex shader, and where it lies in a stream.
struct PipelineAttribute {
  std::uint8_t location = 0;
  VertexFormat format = VertexFormat::kFloat32x3;
  std::uint16_t stream = 0;
  std::uint16_t offset = 0;
};

/// A view does not own its bytes, which must outlive it and the text that it returns. It is safe on any
/// thread, and only a failure to open allocates. An index must be below the matching count, which is asserted
/// unless galley is built with NDEBUG.
class PipelineView {
 public:
  static constexpr std::string_view kKind = "pipeline";

  /// Checks the state and every table, and fails if the bytes are damaged.
  static Result<PipelineView> Open(ByteSpan bytes);

  /// These list the shader stages. The shader of stage `i` is in reference slot `i`.
  std::uint32_t StageCount() const;
  ShaderStage Stage(std::uint32_t index) const;

  /// Each variant is one pipeline to build. `Variant` returns its keywords, which you pass to
  /// `ShaderView::Find` for every stage.
  std::uint32_t VariantCount() const;
  std::string_view Variant(std::uint32_t index) const;

  PipelineState State() const;

  std::uint32_t TargetCount() const;
  ColorTarget Target(std::uint32_t index) const;

  std::uint32_t StreamCount() const;
  PipelineStream Stream(std::uint32_t index) const;
  std::uint32_t AttributeCount() const;
  PipelineAttribute Attribute(std::uint32_t index) const;

 private:
  explicit PipelineView(ByteSpan bytes) : bytes_(bytes) {}

  ByteSpan bytes_;
};

}  // namespace galley
