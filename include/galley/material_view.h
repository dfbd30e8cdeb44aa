// Reads a cooked material in place. Materials follow glTF's metallic-roughness model. docs/materials.md has
// the byte layout.
#pragma once

#include <array>
#include <cassert>
#include <cstdint>
#include <optional>
#include <string_view>

#include "galley/bytes.h"
#include "galley/result.h"

namespace galley {

enum class AlphaMode : std::uint8_t { kOpaque, kMask, kBlend };

/// The constants of a material. Colours are linear, and each factor multiplies the texture of the same name.
struct MaterialFactors {
  std::array<float, 4> base_color{1, 1, 1, 1};
  std::array<float, 3> emissive{};  ///< Its values may exceed 1.
  float metallic = 1;
  float roughness = 1;
  float normal_scale = 1;
  float occlusion_strength = 1;
  float alpha_cutoff = 0.5F;  ///< With `AlphaMode::kMask`, pixels with less alpha than this are not drawn.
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

/// Transforms texture coordinates as KHR_texture_transform does: it scales, then rotates, then offsets.
struct UvTransform {
  std::array<float, 2> offset{};
  std::array<float, 2> scale{1, 1};
  float rotation = 0;  ///< In radians, counter-clockwise.
};

/// One texture of a material, and how to sample it.
struct MaterialTexture {
  /// What the texture is for: "base_color", "metallic_roughness", "normal", "occlusion" or "emissive".
  /// Sources that keep each map in a file of its own also give "metallic", "roughness", "opacity" and
  /// "height". Any other role was named by a `.material` file, or comes from a glTF extension, as
  /// "KHR_materials_clearcoat.clearcoatNormalTexture" does.
  std::string_view role;
  std::uint32_t reference_slot = 0;  ///< Pass this to `AssetHandle::Dependency` to get the texture.
  std::uint32_t uv_set = 0;          ///< Which of the mesh's texture coordinates to use: 0 or 1.
  UvTransform transform;
  TextureSampler sampler;
};

enum class ParameterType : std::uint8_t { kNumbers, kFlag, kText };

/// A named value that galley passes on to the engine without using it, such as "KHR_materials_ior.ior".
struct MaterialParameter {
  std::string_view name;
  ParameterType type = ParameterType::kNumbers;

  /// How many of `numbers` are used: up to four, one for a flag, and none for text.
  std::uint32_t count = 0;

  std::array<float, 4> numbers{};  ///< A flag is 0 or 1.
  std::string_view text;
};

/// A view does not own its bytes, which must outlive it and the text that it returns. It is safe on any
/// thread, and only a failure to open allocates. An index must be below the matching count, which is asserted
/// unless galley is built with NDEBUG.
class MaterialView {
 public:
  static constexpr std::string_view kKind = "material";

  /// Checks every texture and parameter, and fails if the bytes are damaged.
  static Result<MaterialView> Open(ByteSpan bytes);

  MaterialFactors Factors() const;
  AlphaMode GetAlphaMode() const;
  bool IsDoubleSided() const;
  bool IsUnlit() const;

  std::uint32_t TextureCount() const;

  /// Return a texture by its index, or by a linear search for its role.
  MaterialTexture Texture(std::uint32_t index) const;
  std::optional<MaterialTexture> FindTexture(std::string_view role) const;

  /// A `.material` file can name shaders. `ShaderSlot` returns the reference slot of one of them, and
  /// `Keywords` returns the text to pass to `ShaderView::Find` for each.
  std::uint32_t ShaderCount() const;
  std::uint32_t ShaderSlot(std::uint32_t index) const {
    assert(index < ShaderCount());
    return TextureCount() + index;
  }
  std::string_view Keywords() const;

  std::uint32_t ParameterCount() const;

  /// Return a parameter by its index, or by a linear search for its name. Parameters are sorted by name.
  MaterialParameter Parameter(std::uint32_t index) const;
  std::optional<MaterialParameter> FindParameter(std::string_view name) const;

 private:
  explicit MaterialView(ByteSpan bytes) : bytes_(bytes) {}

  ByteSpan bytes_;
};

}  // namespace galley
