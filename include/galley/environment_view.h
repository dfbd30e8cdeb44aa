// Reads a cooked environment map in place, for image-based lighting. The asset is a KTX2 cube map, so a
// TextureView can open it too.
#pragma once

#include <array>

#include "galley/texture_view.h"

namespace galley {

/// A view does not own its bytes, which must outlive it. It is safe on any thread, and only a failure to open
/// allocates.
class EnvironmentView {
 public:
  static constexpr std::string_view kKind = "environment";

  /// The red, green and blue coefficients of nine real spherical harmonics. For a direction (x, y, z), their
  /// terms are in this order: 1, y, z, x, xy, yz, 3zz - 1, xz, and xx - yy.
  using Harmonics = std::array<std::array<float, 3>, 9>;

  /// Fails if the bytes are damaged, or are a texture that is not an environment map.
  static Result<EnvironmentView> Open(const SlicedBytes& sliced);
  static Result<EnvironmentView> Open(ByteSpan bytes) { return Open(SlicedBytes(bytes)); }

  /// Returns the cube map, whose mips are prefiltered with the GGX distribution. Sample it in the direction
  /// of the reflection, at mip `roughness * (MipCount() - 1)`.
  const TextureView& Specular() const { return specular_; }

  /// Returns the diffuse light. The harmonics' constant factors are already multiplied in, so a shader only
  /// sums each coefficient times its term.
  const Harmonics& IrradianceHarmonics() const { return harmonics_; }

  /// Returns the irradiance on a surface that has this normal, which must be of unit length. A matt surface
  /// reflects that times its albedo, divided by pi.
  std::array<float, 3> Irradiance(const std::array<float, 3>& normal) const;

 private:
  EnvironmentView(const TextureView& specular, const Harmonics& harmonics)
      : specular_(specular), harmonics_(harmonics) {}

  TextureView specular_;
  Harmonics harmonics_;
};

}  // namespace galley
