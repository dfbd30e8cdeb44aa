// Each texel sums the patches around it under GGX's lobe. Nothing is sampled at random, so there is no noise,
// and a small bright light leaves a smooth highlight.
#include "kinds/environment/lighting.h"

#include <bit>

#include "formats/environment/harmonics.h"

namespace galley::environment {
namespace {

constexpr std::uint32_t kSmallestSide = 4;

/// A square of texels shares one list of patches.
constexpr std::uint32_t kTileSide = kSmallestSide;
constexpr std::uint32_t kTileTexels = kTileSide * kTileSide;
using TileValues = std::array<float, kTileTexels>;

/// For each quality: a patch's width over its distance.
constexpr std::array<float, 3> kPatchRatios = {0.8F, 0.55F, 0.3F};

/// GGX's distribution for a surface seen from straight above, times the cosine, up to a constant.
TileValues LobeWeights(const std::array<TileValues, 3>& normals, const Direction& light, float alpha) {
  TileValues weights;
  for (std::size_t i = 0; i < kTileTexels; ++i) {
    const Direction gap = {normals[0][i] - light[0], normals[1][i] - light[1], normals[2][i] - light[2]};
    const float half_sine_squared = Dot(gap, gap) / 4;
    const float cosine = 1 - 2 * half_sine_squared;
    const float root = half_sine_squared + alpha * alpha * (1 - half_sine_squared);
    weights[i] = (cosine + std::abs(cosine)) / (root * root);
  }
  return weights;
}

void FilterTile(const LightTree& lights, Texel corner, float alpha, float ratio, Face& image) {
  const auto normal_at = [&](std::uint32_t i) {
    return Unit(DirectionOf(
        CenterOf({corner.face, corner.x + i % kTileSide, corner.y + i / kTileSide}, image.Size().width)));
  };
  LightTree::View view{
      .axis = Unit(DirectionOf(CenterOf({corner.face, corner.x / kTileSide, corner.y / kTileSide},
                                        image.Size().width / kTileSide))),
      .blur = alpha,
      .ratio = ratio};
  std::array<TileValues, 3> normals;
  for (std::uint32_t i = 0; i < kTileTexels; ++i) {
    const Direction normal = normal_at(i);
    for (std::size_t axis = 0; axis < 3; ++axis) normals[axis][i] = normal[axis];
    view.radius = std::max(view.radius, Distance(view.axis, normal));
  }

  std::array<TileValues, 3> energy{};
  TileValues area{};
  for (const Patch& patch : lights.PatchesFor(view)) {
    const TileValues of_energy = LobeWeights(normals, patch.energy_center, alpha);
    const TileValues of_area = LobeWeights(normals, patch.center, alpha);
    for (std::size_t i = 0; i < kTileTexels; ++i) {
      for (std::size_t c = 0; c < 3; ++c) energy[c][i] += patch.energy[c] * of_energy[i];
      area[i] += patch.area * of_area[i];
    }
  }
  for (std::size_t i = 0; i < kTileTexels; ++i) {
    image.Row(corner.y + i / kTileSide)[corner.x + i % kTileSide] = {
        energy[0][i] / area[i], energy[1][i] / area[i], energy[2][i] / area[i]};
  }
}

}  // namespace

std::vector<Cube> PrefilterSpecular(Cube cube, const LightTree& lights, Quality quality,
                                    JobContext& context) {
  const std::uint32_t full = cube.front().Size().width;
  const int last = std::countr_zero(full / kSmallestSide);
  const float ratio = kPatchRatios.at(static_cast<std::size_t>(quality));
  std::vector<Cube> mips;
  for (int level = last; level > 0; --level) {
    const std::uint32_t side = full >> level;
    const float roughness = static_cast<float>(level) / static_cast<float>(last);
    Cube& faces = mips.emplace_back();
    for (std::uint32_t face = 0; face < kFaceCount; ++face) {
      Face& image = faces.emplace_back(Extent{side, side});
      context.ParallelFor(side / kTileSide, [&](std::size_t row) {
        for (Texel corner = {face, 0, static_cast<std::uint32_t>(row) * kTileSide}; corner.x < side;
             corner.x += kTileSide)
          FilterTile(lights, corner, roughness * roughness, ratio, image);
      });
    }
  }
  mips.push_back(std::move(cube));
  return mips;
}

EnvironmentView::Harmonics ProjectIrradiance(const LightTree& lights) {
  // Each harmonic's constant, squared, times what a cosine lobe keeps of its band, and times the sphere's
  // area.
  constexpr std::array<double, 9> kScalesOverPi = {1,        2,        2,        2,        15.0 / 4,
                                                   15.0 / 4, 5.0 / 16, 15.0 / 4, 15.0 / 16};
  std::array<std::array<double, 3>, 9> sums{};
  double total_area = 0;
  for (const Patch& patch : lights.Leaves()) {
    const auto [x, y, z] = patch.energy_center;
    const std::array<double, 9> terms = HarmonicTerms<double>(x, y, z);
    total_area += patch.area;
    for (std::size_t n = 0; n < 27; ++n) sums[n / 3][n % 3] += terms[n / 3] * patch.energy[n % 3];
  }
  EnvironmentView::Harmonics harmonics{};
  for (std::size_t n = 0; n < 27; ++n)
    harmonics[n / 3][n % 3] =
        static_cast<float>(sums[n / 3][n % 3] / total_area * kScalesOverPi[n / 3] * std::numbers::pi);
  return harmonics;
}

}  // namespace galley::environment
