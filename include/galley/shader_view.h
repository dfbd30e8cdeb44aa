// A cooked shader and its variants, read in place. docs/shaders.md is their manual.
//
// The bytes must outlive a view and all that it returns. Any thread; only a failure to open allocates. An
// index must be below the matching count. Keywords are given as text, such as "FOG=1,LIGHTS=4".
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

#include "galley/bytes.h"
#include "galley/result.h"

namespace galley {

/// Names one combination of a shader's keywords. It holds while the shader's `#pragma variant` lines do.
enum class VariantKey : std::uint64_t { kDefault };

/// A shader's keywords, and which of their combinations were cooked.
class VariantList {
 public:
  /// On `AssetHandle::Summary`, which the manifest has before the shader loads.
  static Result<VariantList> Open(ByteSpan bytes);

  std::uint32_t KeywordCount() const;
  std::string_view KeywordName(std::uint32_t keyword) const;
  std::string_view ValueIn(VariantKey key, std::uint32_t keyword) const;

  /// `base` with those keywords changed. One that the shader lacks is passed over, so that the same text
  /// serves every stage. Nothing if a value is not among its keyword's.
  std::optional<VariantKey> KeyOf(std::string_view keywords, VariantKey base = VariantKey::kDefault) const;

  /// The default variant is always cooked, and is the first.
  std::uint32_t Count() const;
  VariantKey KeyAt(std::uint32_t index) const;

  /// The index of the variant that `key` collapses to, if that was cooked.
  std::optional<std::uint32_t> Find(VariantKey key) const;

 private:
  explicit VariantList(ByteSpan bytes) : bytes_(bytes) {}

  ByteSpan bytes_;
};

/// `1 << stage` is its VkShaderStageFlagBits.
enum class ShaderStage : std::uint8_t {
  kVertex,
  kTessControl,
  kTessEvaluation,
  kGeometry,
  kFragment,
  kCompute,
  kTask,
  kMesh,
  kRayGeneration,
  kAnyHit,
  kClosestHit,
  kMiss,
  kIntersection,
  kCallable,
};

enum class ShaderTarget : std::uint8_t { kSpirv, kMsl, kDxil };

enum class ScalarType : std::uint8_t { kOther, kBool, kInt, kUint, kFloat };

struct ShaderType {
  ScalarType scalar = ScalarType::kOther;  ///< kOther for a struct.
  std::uint8_t bits = 0;
  std::uint8_t rows = 1;
  std::uint8_t columns = 1;
  std::uint32_t count = 1;  ///< Of an array. Zero if it has no fixed length.

  friend bool operator==(const ShaderType&, const ShaderType&) = default;
};

/// An input, an output, a specialisation constant or a member of a block.
struct ShaderVariable {
  std::string_view name;
  ShaderType type;
  std::uint32_t place = 0;  ///< Its location, constant id, or offset in bytes.
};

class ShaderVariables {
 public:
  ShaderVariables() = default;

  std::uint32_t Count() const;
  ShaderVariable operator[](std::uint32_t index) const;

 private:
  friend class ShaderVariant;
  ShaderVariables(ByteSpan records, ByteSpan reflection) : records_(records), reflection_(reflection) {}

  ByteSpan records_;
  ByteSpan reflection_;
};

enum class BindingType : std::uint8_t {
  kSampler,
  kCombinedImageSampler,
  kSampledImage,
  kStorageImage,
  kUniformTexelBuffer,
  kStorageTexelBuffer,
  kUniformBuffer,
  kStorageBuffer,
  kInputAttachment,
  kAccelerationStructure,
};

enum class ImageShape : std::uint8_t { kNone, k1d, k2d, k3d, kCube, k1dArray, k2dArray, kCubeArray };

struct ShaderBlock {
  std::uint32_t size = 0;  ///< In bytes, up to any array of no fixed length.
  ShaderVariables members;
};

struct ShaderBinding {
  std::string_view name;  ///< Of a GLSL buffer, its block's.
  BindingType type = BindingType::kSampler;
  ImageShape shape = ImageShape::kNone;
  std::uint32_t set = 0;
  std::uint32_t binding = 0;
  std::uint32_t count = 1;  ///< Of an array. Zero if it has no fixed length.
  ShaderBlock block;

  /// Its buffer, texture or sampler index in the MSL, and that of a combined sampler. Nothing if unused
  /// there.
  std::optional<std::uint32_t> metal_index;
  std::optional<std::uint32_t> metal_sampler_index;
};

class ShaderVariant {
 public:
  /// Whether this is the default variant, standing in for one that was not cooked.
  bool IsFallback() const { return is_fallback_; }

  /// Empty for a target that the platform does not list. MSL is text.
  ByteSpan Code(ShaderTarget target = ShaderTarget::kSpirv) const {
    return code_[static_cast<std::size_t>(target)];
  }

  /// All that it declares, or for HLSL uses, in order of set and binding.
  std::uint32_t BindingCount() const;
  ShaderBinding Binding(std::uint32_t index) const;

  ShaderBlock PushConstants() const;
  std::optional<std::uint32_t> PushConstantsMetalIndex() const;

  /// In order of location or id. Built-in ones are left out.
  ShaderVariables Inputs() const;
  ShaderVariables Outputs() const;
  ShaderVariables Constants() const;

  std::array<std::uint32_t, 3> WorkgroupSize() const;

 private:
  friend class ShaderView;
  ShaderVariant() = default;

  std::array<ByteSpan, 3> code_;
  ByteSpan reflection_;
  bool is_fallback_ = false;
};

class ShaderView {
 public:
  static constexpr std::string_view kKind = "shader";

  static Result<ShaderView> Open(ByteSpan bytes);

  ShaderStage Stage() const;

  /// A zero follows it.
  std::string_view EntryPoint(ShaderTarget target = ShaderTarget::kSpirv) const;

  const VariantList& Variants() const { return variants_; }
  ShaderVariant VariantAt(std::uint32_t index) const;

  /// For a combination that was not cooked, or a value that its keyword lacks, the default variant.
  ShaderVariant Find(VariantKey key) const;
  ShaderVariant Find(std::string_view keywords) const;

 private:
  ShaderView(ByteSpan bytes, VariantList variants) : bytes_(bytes), variants_(variants) {}

  ShaderVariant OrFallback(std::optional<std::uint32_t> index) const;

  ByteSpan bytes_;
  VariantList variants_;
};

}  // namespace galley
