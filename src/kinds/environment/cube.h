// A panorama as a cube map that can be sampled smoothly in any direction, and at any blur.
#pragma once

#include <vector>

#include "codecs/half_image.h"
#include "galley/job.h"
#include "kinds/environment/directions.h"

namespace galley::environment {

class Cube {
 public:
  /// The panorama's middle is -Z, its right +X and its top +Y. `side` is a power of two.
  Cube(const HalfImage& panorama, std::uint32_t side, JobContext& context);

  std::uint32_t Side(std::size_t level) const { return side_ >> level; }
  std::size_t LevelCount() const { return levels_.size(); }

  /// `x` and `y` may be one texel beyond the face.
  const Light& At(std::size_t level, std::size_t face, int x, int y) const {
    return levels_[level][IndexOf(level, face, x, y)];
  }

  /// Between the two levels that `level` lies between.
  Light Sample(const Direction& direction, float level) const;

 private:
  std::size_t IndexOf(std::size_t level, std::size_t face, int x, int y) const {
    const std::size_t stride = Side(level) + 2;
    return (face * stride + static_cast<std::size_t>(y + 1)) * stride + static_cast<std::size_t>(x + 1);
  }

  void AddLevel(JobContext& context, const std::function<Light(std::size_t, int, int)>& texel);
  Light SampleLevel(FacePoint point, std::size_t level) const;

  std::uint32_t side_;

  /// Each face has a border of its neighbours' texels, so that no seam shows.
  std::vector<std::vector<Light>> levels_;
};

inline void Add(const Light& light, float weight, Light& sum) {
  for (std::size_t c = 0; c < 4; ++c) sum[c] += light[c] * weight;
}

/// The share of the sphere that the texel at `point` covers, up to a constant.
inline float AreaOf(FacePoint point) {
  const float square = 1 + point.s * point.s + point.t * point.t;
  return 1 / (square * std::sqrt(square));
}

inline FacePoint CenterOf(std::size_t face, int x, int y, std::uint32_t side) {
  return {face, FaceCoordinate(static_cast<float>(x) + 0.5F, side),
          FaceCoordinate(static_cast<float>(y) + 0.5F, side)};
}

}  // namespace galley::environment
