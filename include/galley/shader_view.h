// Reads a cooked shader and its variants in place. The manual is docs/shaders.md.
//
// A view does not own its bytes, which must outlive it and all that it returns. It is safe on any thread, and
// only a failure to open allocates. An index must be below the matching count, which is asserted unless
// galley is built with NDEBUG. Keywords are given as text, such as "FOG=1,LIGHTS=4".
#pragma once

#include <array>
#include <cassert>
#include <cstdint>
#include <optional>
#include <string_view>

#include "galley/bytes.h"
#include "galley/result.h"

namespace galley {

/// Identifies one combination of the values of a shader's keywords. A key keeps its meaning as long as the
/// shader's `#pragma variant` lines do not change.
enum class VariantKey : std::uint64_t { kDefault };

/// Lists a shader's keywords, and the combinations of their values that were cooked.
class VariantList {
 public:
  /// Opens the bytes of `AssetHandle::Summary`. They come from the manifest, so the list is known before the
  /// shader has loaded.
  static Result<VariantList> Open(ByteSpan bytes);

  std::uint32_t KeywordCount() const;
  std::string_view KeywordName(std::uint32_t keyword) const;

  /// Returns the value that a keyword has in the combination `key`.
  std::string_view ValueIn(VariantKey key, std::uint32_t keyword) const;

  /// Returns `base` with the given keywords changed. A keyword that the shader does not declare is ignored,
  /// so the same text serves every stage. Returns nothing if a keyword is given a value that it cannot have.
  std::optional<VariantKey> KeyOf(std::string_view keywords, VariantKey base = VariantKey::kDefault) const;

  /// These list the cooked variants. The default variant is always cooked, and has the index 0.
  std::uint32_t Count() const;
  VariantKey KeyAt(std::uint32_t index) const;

  /// Applies the shader's rules that reset keywords to their defaults, and returns the index of the resulting
  /// variant. Returns nothing if that variant was not cooked.
  std::optional<std::uint32_t> Find(VariantKey key) const;

 private:
  explicit VariantList(ByteSpan bytes) : bytes_(bytes) {}

  ByteSpan bytes_;
};

/// The stage that a shader runs in. `1 << stage` is the matching VkShaderStageFlagBits.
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

/// The languages that a shader can be cooked to.
enum class ShaderTarget : std::uint8_t { kSpirv, kMsl, kDxil };

enum class ScalarType : std::uint8_t { kOther, kBool, kInt, kUint, kFloat };

/// The type of a shader's variable: a scalar, a vector, a matrix or a struct, or an array of those.
struct ShaderType {
  ScalarType scalar = ScalarType::kOther;  ///< It is `kOther` for a struct.
  std::uint8_t bits = 0;                   ///< The width of one scalar.
  std::uint8_t rows = 1;
  std::uint8_t columns = 1;
  std::uint32_t count = 1;  ///< The length of an array, zero if that is not fixed, and otherwise 1.

  friend bool operator==(const ShaderType&, const ShaderType&) = default;
};

/// An input, an output, a specialisation constant or a member of a block.
struct ShaderVariable {
  std::string_view name;
  ShaderType type;

  /// An input's or output's location, a constant's id, or a member's offset in bytes.
  std::uint32_t place = 0;
};

/// A list of variables, which points into the shader's bytes.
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

/// The contents of a buffer, or of the push constants.
struct ShaderBlock {
  std::uint32_t size = 0;  ///< The size in bytes, not counting a final array whose length is not fixed.
  ShaderVariables members;
};

/// One descriptor that a shader needs.
struct ShaderBinding {
  std::string_view name;  ///< For a GLSL buffer, this is the name of its block.
  BindingType type = BindingType::kSampler;
  ImageShape shape = ImageShape::kNone;
  std::uint32_t set = 0;
  std::uint32_t binding = 0;
  std::uint32_t count = 1;  ///< The length of an array, zero if that is not fixed, and otherwise 1.
  ShaderBlock block;

  /// The binding's buffer, texture or sampler index in the MSL code, and for a combined image and sampler
  /// also the sampler's index. Each is absent if the MSL code does not use it.
  std::optional<std::uint32_t> metal_index;
  std::optional<std::uint32_t> metal_sampler_index;
};

/// The code and reflection of one variant of a shader.
class ShaderVariant {
 public:
  /// Returns true if this is the default variant, standing in for one that was not cooked.
  bool IsFallback() const { return is_fallback_; }

  /// Returns the compiled code, which for MSL is text. It is empty if the shader was not cooked for `target`.
  ByteSpan Code(ShaderTarget target = ShaderTarget::kSpirv) const {
    assert(target <= ShaderTarget::kDxil);
    return code_[static_cast<std::size_t>(target)];
  }

  /// These list the bindings, sorted by set and then by binding. A GLSL shader lists all that it declares,
  /// and an HLSL shader only those that it uses.
  std::uint32_t BindingCount() const;
  ShaderBinding Binding(std::uint32_t index) const;

  ShaderBlock PushConstants() const;
  std::optional<std::uint32_t> PushConstantsMetalIndex() const;

  /// Return the inputs and outputs sorted by location, and the specialisation constants sorted by id.
  /// Built-in variables are left out.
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

/// One cooked shader stage, with all of its variants.
class ShaderView {
 public:
  static constexpr std::string_view kKind = "shader";

  /// Checks every variant's tables, and fails if they are damaged. It does not validate the code itself.
  static Result<ShaderView> Open(ByteSpan bytes);

  ShaderStage Stage() const;

  /// Returns the name of the entry point. A zero follows the text, so its `data()` can be passed to a C API.
  std::string_view EntryPoint(ShaderTarget target = ShaderTarget::kSpirv) const;

  const VariantList& Variants() const { return variants_; }

  /// Returns the variant that has this index in `Variants()`.
  ShaderVariant VariantAt(std::uint32_t index) const;

  /// Return the variant for a combination of keywords. If that was not cooked, or a keyword is given a value
  /// that it cannot have, they return the default variant, and its `IsFallback` is true.
  ShaderVariant Find(VariantKey key) const;
  ShaderVariant Find(std::string_view keywords) const;

 private:
  ShaderView(ByteSpan bytes, VariantList variants) : bytes_(bytes), variants_(variants) {}

  ShaderVariant OrFallback(std::optional<std::uint32_t> index) const;

  ByteSpan bytes_;
  VariantList variants_;
};

}  // namespace galley
