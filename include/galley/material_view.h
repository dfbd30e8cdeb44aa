// A cooked material, read in place: glTF's metallic-roughness model. docs/materials.md has the byte layout.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

#include "galley/bytes.h"
#include "galley/result.h"

namespace galley {

enum class AlphaMode : std::uint8_t { kOpaque, kMask, kBlend };

/// Colours are linear. Each factor multiplies the texture of the same name.
struct MaterialFactors {
  std::array<float, 4> base_color{1, 1, 1, 1};
  std::array<float, 3> emissive{};  ///< May exceed 1.
  float metallic = 1;
  float roughness = 1;
  float normal_scale = 1;
  float occlusion_strength = 1;
  float alpha_cutoff = 0.5F;  ///< For `AlphaMode::kMask`.
};

enum class TextureWrap : std::uint8_t { kRepeat, kClamp, kMirror };
enum class TextureFilter : std::uint8_t { kLinear, kNearest };
enum class MipFilter : std::uint8_t { kLinear, kNearest, kNone };

struct TextureSampler {
  TextureWrap wrap_u = TextureWrap::kRepeat;
  TextureWrap wrap_v = TextureWrap::kRepeat;
  TextureFilter mag_filter = TextureFilter::kLinear;
  TextureFilter min_filter = TextureFilter::kLinear;
  MipFilter mip_filter = MipFilter::kLinear;
};

/// As in KHR_texture_transform: scale, then rotate, then offset.
struct UvTransform {
  std::array<float, 2> offset{};
  std::array<float, 2> scale{1, 1};
  float rotation = 0;  ///< In radians, counter-clockwise.
};

struct MaterialTexture {
  /// What it is for: "base_color", "metallic_roughness", "normal", "occlusion" or "emissive". Sources that
  /// keep one map to a file also give "metallic", "roughness", "opacity" and "height". Any other is a
  /// `.material`'s own, or a glTF extension's, as in "KHR_materials_clearcoat.clearcoatNormalTexture".
  std::string_view role;
  std::uint32_t reference_slot = 0;  ///< The manifest maps it to the texture's id.
  std::uint32_t uv_set = 0;
  UvTransform transform;
  TextureSampler sampler;
};

enum class ParameterType : std::uint8_t { kNumbers, kFlag, kText };

/// A value that galley carries for the engine, such as "KHR_materials_ior.ior".
struct MaterialParameter {
  std::string_view name;
  ParameterType type = ParameterType::kNumbers;
  std::uint32_t count = 0;         ///< Of `numbers`: up to four, or one for a flag, or none for text.
  std::array<float, 4> numbers{};  ///< A flag is 0 or 1.
  std::string_view text;
};

/// The bytes must outlive the view and the text that it returns. Any thread; only a failure allocates.
class MaterialView {
 public:
  static constexpr std::string_view kKind = "material";

  static Result<MaterialView> Open(ByteSpan bytes);

  MaterialFactors Factors() const;
  AlphaMode GetAlphaMode() const;
  bool IsDoubleSided() const;
  bool IsUnlit() const;

  std::uint32_t TextureCount() const;

  /// `index` must be below `TextureCount()`.
  MaterialTexture Texture(std::uint32_t index) const;
  std::optional<MaterialTexture> FindTexture(std::string_view role) const;

  /// The shaders that a `.material` names, and keywords for their `ShaderView::Find`.
  std::uint32_t ShaderCount() const;
  std::uint32_t ShaderSlot(std::uint32_t index) const { return TextureCount() + index; }
  std::string_view Keywords() const;

  std::uint32_t ParameterCount() const;

  /// `index` must be below `ParameterCount()`. They are in order of name.
  MaterialParameter Parameter(std::uint32_t index) const;
  std::optional<MaterialParameter> FindParameter(std::string_view name) const;

 private:
  explicit MaterialView(ByteSpan bytes) : bytes_(bytes) {}

  ByteSpan bytes_;
};

}  // namespace galley
