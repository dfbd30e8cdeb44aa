#include "kinds/environment/lighting.h"

#include "formats/harmonics.h"

namespace galley::environment {
namespace {

constexpr std::uint32_t kSmallestSide = 4;
constexpr std::uint32_t kMostSamples = 2048;

/// For the second mip. Each smaller one has a quarter of the texels, and so gets four times as many.
constexpr std::array<std::uint32_t, 3> kSamples = {16, 32, 128};

struct LobeSample {
  Direction direction;  ///< About +Z.
  float level = 0;
};

/// Exact at powers of two, and a straight line between.
float RoughLog2(double value) {
  int exponent = 0;
  const double fraction = std::frexp(value, &exponent);
  return static_cast<float>(exponent - 2 + 2 * fraction);
}

/// Reflections about GGX's normals, seen from straight above. Each reads a level whose texels are as large as
/// the share of the lobe that it stands for, so few are needed.
std::vector<LobeSample> SampleLobe(const Cube& cube, double roughness, std::uint32_t count) {
  constexpr double kGoldenCosine = -0.7373688780783197;
  constexpr double kGoldenSine = 0.6754902942615238;
  const double alpha_squared = roughness * roughness * roughness * roughness;
  const double texel_area = 4 * std::numbers::pi / 6 / cube.Side(0) / cube.Side(0);
  std::vector<LobeSample> samples;
  std::array<double, 2> around = {1, 0};
  for (std::uint32_t i = 0; i < count; ++i) {
    around = {around[0] * kGoldenCosine - around[1] * kGoldenSine,
              around[0] * kGoldenSine + around[1] * kGoldenCosine};
    const double share = (i + 0.5) / count;
    const double cosine_squared = (1 - share) / (1 + (alpha_squared - 1) * share);
    const double z = 2 * cosine_squared - 1;
    if (z <= 0) break;
    const double radius = std::sqrt(1 - z * z);
    const double root = 1 + (alpha_squared - 1) * cosine_squared;
    const double area = 4 * std::numbers::pi * root * root / alpha_squared / count;
    const float level =
        std::clamp(RoughLog2(area / texel_area) / 2 + 0.5F, 0.0F, static_cast<float>(cube.LevelCount() - 1));
    samples.push_back({{static_cast<float>(radius * around[0]), static_cast<float>(radius * around[1]),
                        static_cast<float>(z)},
                       level});
  }
  return samples;
}

Light Reflect(const Cube& cube, const Direction& normal, const std::vector<LobeSample>& lobe,
              float least_level) {
  const Direction tangent =
      Unit(Cross(std::abs(normal[1]) < 0.999F ? Direction{0, 1, 0} : Direction{1, 0, 0}, normal));
  const Direction bitangent = Cross(normal, tangent);
  Light sum{};
  float weight = 0;
  for (const auto& [local, level] : lobe) {
    Direction direction;
    for (std::size_t axis = 0; axis < 3; ++axis)
      direction[axis] = tangent[axis] * local[0] + bitangent[axis] * local[1] + normal[axis] * local[2];
    Add(cube.Sample(direction, std::max(level, least_level)), local[2], sum);
    weight += local[2];
  }
  return {sum[0] / weight, sum[1] / weight, sum[2] / weight, 1};
}

}  // namespace

std::vector<HalfImage> PrefilterSpecular(const Cube& cube, Quality quality, JobContext& context) {
  std::size_t last = 0;
  while (cube.Side(last) > kSmallestSide) ++last;

  std::vector<HalfImage> faces;
  for (std::size_t level = last + 1; level-- > 0;) {
    const std::uint32_t side = cube.Side(level);
    const std::uint32_t count = level == 0 ? 0
                                           : std::min(kSamples.at(static_cast<std::size_t>(quality))
                                                          << 2 * std::min<std::size_t>(level - 1, 4),
                                                      kMostSamples);
    const std::vector<LobeSample> lobe = SampleLobe(
        cube, static_cast<double>(level) / static_cast<double>(std::max<std::size_t>(last, 1)), count);
    for (std::size_t face = 0; face < 6; ++face) {
      HalfImage& image = faces.emplace_back(Extent{side, side});
      context.ParallelFor(side, [&](std::size_t y) {
        for (std::size_t x = 0; x < side; ++x) {
          const FacePoint point = CenterOf(face, static_cast<int>(x), static_cast<int>(y), side);
          // A texel must stand for all that it covers, even where the lobe is narrower.
          const Light light = level == 0
                                  ? cube.At(0, face, static_cast<int>(x), static_cast<int>(y))
                                  : Reflect(cube, Unit(DirectionOf(point)), lobe, static_cast<float>(level));
          image.Row(y)[x] = ToHalves({light[0], light[1], light[2], 1});
        }
      });
    }
  }
  return faces;
}

EnvironmentView::Harmonics ProjectIrradiance(const Cube& cube) {
  // Each harmonic's constant, squared, times what a cosine lobe keeps of its band, and times the sphere's
  // area.
  constexpr std::array<double, 9> kScalesOverPi = {1,        2,        2,        2,        15.0 / 4,
                                                   15.0 / 4, 5.0 / 16, 15.0 / 4, 15.0 / 16};
  std::size_t level = 0;
  while (cube.Side(level) > 128) ++level;
  const auto side = static_cast<int>(cube.Side(level));

  std::array<std::array<double, 3>, 9> sums{};
  double total_area = 0;
  for (int i = 0; i < 6 * side * side; ++i) {
    const auto face = static_cast<std::size_t>(i / side / side);
    const FacePoint point = CenterOf(face, i % side, i / side % side, cube.Side(level));
    const auto [x, y, z] = Unit(DirectionOf(point));
    const std::array<double, 9> terms = HarmonicTerms<double>(x, y, z);
    const Light& light = cube.At(level, face, i % side, i / side % side);
    total_area += AreaOf(point);
    for (std::size_t n = 0; n < 27; ++n) sums[n / 3][n % 3] += terms[n / 3] * light[n % 3] * AreaOf(point);
  }
  EnvironmentView::Harmonics harmonics{};
  for (std::size_t n = 0; n < 27; ++n)
    harmonics[n / 3][n % 3] =
        static_cast<float>(sums[n / 3][n % 3] / total_area * kScalesOverPi[n / 3] * std::numbers::pi);
  return harmonics;
}

}  // namespace galley::environment
