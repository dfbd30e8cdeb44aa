#include <gmock/gmock.h>

#include <numbers>
#include <numeric>
#include <random>

#include "kinds/mesh/import/smoothing.h"
#include "kinds/mesh/import/triangulate.h"
#include "support/fake_contexts.h"
#include "support/results.h"

namespace galley::test {
namespace {

using Indices = std::vector<std::uint32_t>;

/// Returns the area that the triangles of a polygon in the XY plane cover, counting every overlap and every
/// triangle that faces backwards. It equals the polygon's area only if the triangles tile it.
double CoveredArea(const std::vector<Float3>& positions, const Indices& hole_starts = {}) {
  Indices triangles;
  mesh::Triangulate(positions, hole_starts, triangles);
  EXPECT_EQ(triangles.size(), 3 * (positions.size() - 2 + 2 * hole_starts.size()));
  double area = 0;
  for (std::size_t i = 0; i < triangles.size(); i += 3) {
    const Vector origin = Widen(positions[triangles[i]]);
    area += Length(
        Cross(Widen(positions[triangles[i + 1]]) - origin, Widen(positions[triangles[i + 2]]) - origin));
  }
  return area / 2;
}

double ShoelaceArea(const std::vector<Float3>& outline) {
  double sum = 0;
  for (std::size_t i = 0; i < outline.size(); ++i) {
    const Float3& next = outline[(i + 1) % outline.size()];
    sum += double{outline[i][0]} * next[1] - double{next[0]} * outline[i][1];
  }
  return std::abs(sum) / 2;
}

std::vector<Float3> JaggedStar(std::size_t corners, std::mt19937& random) {
  std::vector<Float3> star;
  for (std::size_t i = 0; i < corners; ++i) {
    const double angle = 2 * std::numbers::pi * static_cast<double>(i) / static_cast<double>(corners);
    const double radius = 1 + static_cast<double>(random() % 1000) / 100;
    star.push_back(Narrow(Vector{std::cos(angle), std::sin(angle), 0} * radius));
  }
  return star;
}

TEST(Triangulation, ConcavePolygonsAreTiledInEitherWinding) {
  std::mt19937 random(7);  // NOLINT(cert-msc32-c,cert-msc51-cpp): the test must repeat.
  for (const std::size_t corners : {5U, 6U, 9U, 17U, 60U, 400U, 3000U}) {
    std::vector<Float3> star = JaggedStar(corners, random);
    EXPECT_NEAR(CoveredArea(star), ShoelaceArea(star), 1e-6) << corners;
    std::ranges::reverse(star);
    EXPECT_NEAR(CoveredArea(star), ShoelaceArea(star), 1e-6) << corners;
  }
}

TEST(Triangulation, APolygonMayTouchItselfAndRepeatCorners) {
  // A square of side 3 with a hole of side 1, which a slit joins to the outline.
  EXPECT_DOUBLE_EQ(
      CoveredArea({{0, 0}, {3, 0}, {3, 3}, {0, 3}, {0, 0}, {1, 1}, {1, 2}, {2, 2}, {2, 1}, {1, 1}}), 8);
  EXPECT_DOUBLE_EQ(CoveredArea({{0, 0}, {1, 0}, {2, 0}, {2, 0}, {2, 1}, {1, 1}, {1, 2}, {0, 2}, {0, 1}}), 3);
}

TEST(Triangulation, HolesStayOpen) {
  std::vector<Float3> wall = {{0, 0}, {9, 0}, {9, 9}, {0, 9}};
  Indices hole_starts;
  for (const float x : {1.F, 3.F, 5.F, 7.F}) {
    for (const float y : {1.F, 3.F, 5.F, 7.F}) {
      hole_starts.push_back(static_cast<std::uint32_t>(wall.size()));
      wall.insert(wall.end(), {{x, y}, {x + 1, y}, {x + 1, y + 1}, {x, y + 1}});
      if (x == y) std::reverse(wall.end() - 4, wall.end());
    }
  }
  EXPECT_DOUBLE_EQ(CoveredArea(wall, hole_starts), 81 - 16);
}

TEST(Triangulation, APolygonThatCrossesItselfStillGetsAllItsTriangles) {
  EXPECT_GT(CoveredArea({{0, 0}, {2, 2}, {2, 0}, {0, 2}, {1, -3}, {1, 5}}), 0);
}

TEST(PolygonMesh, AConcaveQuadIsCutAlongTheDiagonalThatLiesInside) {
  const std::vector<Float3> dart = {{0, 0}, {1, 1}, {2, 0}, {1, 3}};
  const Indices corners = {0, 1, 2, 3};
  FakeImportContext context;
  const auto built = Ok(mesh::BuildSurfaces({dart, corners, Indices{4}}, context));
  EXPECT_THAT(built.surfaces.at(0).surface.indices, testing::ElementsAre(1, 2, 3, 1, 3, 0));
}

/// Two faces that meet in a ridge along Z.
class Roof : public testing::Test {
 protected:
  std::vector<Float3> roof_points = {{-1, 0, 0}, {-1, 0, 1}, {0, 1, 1}, {0, 1, 0}, {1, 0, 1}, {1, 0, 0}};
  Indices roof_corners = {0, 1, 2, 3, 3, 2, 4, 5};
  Indices face_ends = {4, 8};
  mesh::PolygonMesh roof{roof_points, roof_corners, face_ends};
  FakeImportContext context;
};

TEST_F(Roof, OnlyASmoothRidgeSharesItsVertices) {
  for (const bool is_smooth : {false, true}) {
    const auto normals = Ok(mesh::SmoothNormals(roof, [&](auto, auto) { return is_smooth; }));
    EXPECT_NEAR(normals[2][0], is_smooth ? 0 : -std::sqrt(0.5), 1e-6);
    roof.normals.values = normals;
    EXPECT_EQ(Ok(mesh::BuildSurfaces(roof, context)).surfaces.at(0).points.size(), is_smooth ? 6U : 8U);
  }
}

TEST_F(Roof, EachMaterialGetsASurfaceInOrderOfFirstUse) {
  const Indices materials = {7, 2};
  roof.face_materials = materials;
  const auto built = Ok(mesh::BuildSurfaces(roof, context));
  ASSERT_EQ(built.surfaces.size(), 2U);
  EXPECT_EQ(built.surfaces[1].material, 2U);
  EXPECT_THAT(built.surfaces[1].points, testing::ElementsAre(3, 2, 4, 5));
}

TEST_F(Roof, AShortArrayOrAnIndexOutOfRangeIsAnError) {
  const std::vector<Float2> uvs(7);
  roof.uvs[0].values = uvs;
  EXPECT_FALSE(mesh::BuildSurfaces(roof, context));
  const Indices indices = {0, 1, 2, 3, 4, 5, 6, 7};
  roof.uvs[0].indices = indices;
  EXPECT_FALSE(mesh::BuildSurfaces(roof, context));
  roof.uvs[0] = {};
  roof_corners[3] = 6;
  EXPECT_FALSE(mesh::BuildSurfaces(roof, context));
}

}  // namespace
}  // namespace galley::test
