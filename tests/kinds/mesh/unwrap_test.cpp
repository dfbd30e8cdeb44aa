#include <gmock/gmock.h>

#include <numbers>

#include "geometry/triangles.h"
#include "kinds/mesh/shapes.h"
#include "kinds/mesh/unwrap/lightmap_uvs.h"

namespace galley::test {
namespace {

using mesh::LightmapUvSource;

/// Draws the set, and returns the share of the square that it covers. Fails if any point is covered twice.
double CoverageOf(const mesh::CanonicalMesh& made) {
  constexpr std::size_t kSide = 700;
  std::vector<int> covers(kSide * kSide);
  for (const mesh::Surface& surface : made.surfaces) {
    for (std::size_t i = 0; i < surface.indices.size(); i += 3) {
      const auto uv = [&](std::size_t corner) {
        return Vector{surface.uvs[1][surface.indices[i + corner]][0],
                      surface.uvs[1][surface.indices[i + corner]][1]} *
               kSide;
      };
      const auto to_shares = Affine{uv(1) - uv(0), uv(2) - uv(0), {0, 0, 1}, uv(0)}.Inverse();
      const auto [left, right] = std::minmax({uv(0).x, uv(1).x, uv(2).x});
      const auto [top, bottom] = std::minmax({uv(0).y, uv(1).y, uv(2).y});
      for (auto y = static_cast<std::size_t>(top); to_shares && y < bottom; ++y) {
        for (auto x = static_cast<std::size_t>(left); x < right; ++x) {
          const Vector shares = to_shares->Point({x + 0.4142, y + 0.7321});
          covers.at(y * kSide + x) +=
              shares.x > 1e-4 && shares.y > 1e-4 && shares.x + shares.y < 1 - 1e-4 ? 1 : 0;
        }
      }
    }
  }
  EXPECT_EQ(std::ranges::max(covers), 1);
  return std::ranges::count(covers, 1) / static_cast<double>(covers.size());
}

TEST(LightmapUvs, NoChartsOverlapEvenOnARampThatWindsOverItself) {
  const auto ramp = [](double u, double v) {
    return Vector{(1 + v) * std::cos(6 * std::numbers::pi * u), u,
                  (1 + v) * std::sin(6 * std::numbers::pi * u)};
  };
  mesh::CanonicalMesh made{{Ball(16), Sheet(48, ramp)}};
  const std::size_t corners = made.surfaces[1].indices.size();
  ASSERT_EQ(mesh::EnsureLightmapUvs(made), LightmapUvSource::kUnwrapped);
  EXPECT_EQ(made.surfaces[1].indices.size(), corners);
  EXPECT_GT(CoverageOf(made), 0.05);
  EXPECT_EQ(mesh::EnsureLightmapUvs(made), LightmapUvSource::kOwn);
}

TEST(LightmapUvs, TheSourcesOwnAreKeptUnlessTheyOverlap) {
  mesh::Surface ball = Ball(8);
  ball.uvs[1] = ball.uvs[0];
  mesh::CanonicalMesh one{{ball}};
  EXPECT_EQ(mesh::EnsureLightmapUvs(one), LightmapUvSource::kOwn);
  EXPECT_EQ(one.surfaces[0].uvs[1], ball.uvs[1]);
  for (Float2& uv : ball.uvs[1]) uv[0] /= 4;
  mesh::CanonicalMesh two{{ball, ball}};
  EXPECT_EQ(mesh::EnsureLightmapUvs(two), LightmapUvSource::kReplaced);
  EXPECT_GT(CoverageOf(two), 0.1);
}

}  // namespace
}  // namespace galley::test
