// A cooked environment map, for image-based lighting. It is a KTX2 cube map, so TextureView opens it too.
#pragma once

#include <array>

#include "galley/texture_view.h"

namespace galley {

/// The bytes must outlive the view. Any thread; only a failure allocates.
class EnvironmentView {
 public:
  static constexpr std::string_view kKind = "environment";

  /// Red, green and blue for each real spherical harmonic, in the order 1, y, z, x, xy, yz, 3zz - 1, xz, xx -
  /// yy.
  using Harmonics = std::array<std::array<float, 3>, 9>;

  static Result<EnvironmentView> Open(const SlicedBytes& sliced);
  static Result<EnvironmentView> Open(ByteSpan bytes) { return Open(SlicedBytes(bytes)); }

  /// Filtered by GGX: sample it along the reflection at mip `roughness * (MipCount() - 1)`.
  const TextureView& Specular() const { return specular_; }

  /// The harmonics' constants are multiplied in, so a shader needs only the nine terms above.
  const Harmonics& IrradianceHarmonics() const { return harmonics_; }

  /// For a normal of unit length. A matt surface reflects this, times its albedo, over pi.
  std::array<float, 3> Irradiance(const std::array<float, 3>& normal) const;

 private:
  EnvironmentView(const TextureView& specular, const Harmonics& harmonics)
      : specular_(specular), harmonics_(harmonics) {}

  TextureView specular_;
  Harmonics harmonics_;
};

}  // namespace galley
