// Levels of detail and meshlets.
#include <gmock/gmock.h>

#include <numeric>
#include <set>

#include "geometry/triangle_tree.h"
#include "kinds/mesh/shapes.h"
#include "support/kind_modules.h"

namespace galley::test {
namespace {

using enum VertexSemantic;

/// How far the middle of any triangle is from the unit sphere.
double DeepestDent(const CookedMesh& cooked, std::uint32_t level) {
  const auto points = cooked.Corners(kPosition, level);
  double dent = 0;
  for (std::size_t i = 0; i < points.size(); i += 3)
    dent = std::max(dent, 1 - Length(Widen(points[i]) + Widen(points[i + 1]) + Widen(points[i + 2])) / 3);
  return dent;
}

TEST(MeshLods, EachLevelHalvesTheTrianglesKeepsTheSeamAndStatesItsError) {
  const CookedMesh cooked(ModelOf(Ball(48)));
  const MeshView view = cooked.View();
  ASSERT_GE(view.LodCount(), 5);
  EXPECT_EQ(view.Lod(0).GetError(), 0);
  for (std::uint32_t level = 1; level < view.LodCount(); ++level) {
    EXPECT_LE(view.Lod(level).IndexCount(), view.Lod(level - 1).IndexCount() * 3 / 4);
    EXPECT_GT(view.Lod(level).GetError(), view.Lod(level - 1).GetError());
    const double dent = DeepestDent(cooked, level) - DeepestDent(cooked, 0);
    EXPECT_LT(dent, 2 * view.Lod(level).GetError()) << level;
    const auto uvs = cooked.Corners(kUv0, level);
    for (std::size_t i = 0; i < uvs.size(); i += 3) {
      const auto [least, most] = std::minmax({uvs[i][0], uvs[i + 1][0], uvs[i + 2][0]});
      ASSERT_LT(most - least, 0.75F) << "a triangle crosses the seam at level " << level;
    }
  }
}

TEST(MeshLods, MaterialsStillMeetAndATinyPartSurvives) {
  const auto height = [](double x, double y) { return 0.05 * std::sin(5 * x) * std::cos(7 * y); };
  const CookedMesh cooked(BuildModel([&](mesh::ModelBuilder& model) {
    const mesh::NodeIndex ground = model.AddNode({"ground"});
    for (const std::size_t side : {0, 1}) {
      const auto place = [&](double u, double v) { return Vector{u - side, v, height(u - side, v)}; };
      Ok(model.AddSurface({Sheet(24, place), ground, side}));
    }
    Ok(model.AddSurface(
        {Ball(4), model.AddNode(
                      {.name = "pebble", .local = Affine{.origin = {0.5, 2, 0}} * Affine::Scaling(0.002)})}));
  }));
  ASSERT_GE(cooked.View().LodCount(), 4);
  for (std::uint32_t level = 0; level < cooked.View().LodCount(); ++level) {
    const MeshLod lod = cooked.View().Lod(level);
    const auto points = cooked.Corners(kPosition, level);
    ASSERT_EQ(lod.RangeCount(), 3);
    std::array<std::set<Float4>, 2> on_border;
    for (std::uint32_t i = 0; i < lod.RangeCount(); ++i) {
      const MeshRange range = lod.Range(i);
      for (const Float4& point : std::span(points).subspan(range.first_index, range.index_count)) {
        ASSERT_TRUE(range.material_slot == 0 ? point[0] >= 0 : point[0] <= 0);
        if (point[0] == 0) on_border.at(range.material_slot).insert(point);
      }
    }
    EXPECT_EQ(on_border[0], on_border[1]) << level;
  }
}

TEST(MeshLods, ALimbThatShrinksCountsInFull) {
  mesh::Surface figure = Ball(24);
  const mesh::Surface leg = Ball(16);
  for (const std::uint32_t index : leg.indices)
    figure.indices.push_back(index + static_cast<std::uint32_t>(figure.positions.size()));
  for (const Float3& point : leg.positions)
    figure.positions.push_back({point[0] * 0.02F, point[1] - 2, point[2] * 0.02F});
  figure.normals.resize(figure.positions.size(), {1, 0, 0});
  figure.uvs[0].clear();
  const CookedMesh cooked(ModelOf(figure));
  ASSERT_GE(cooked.View().LodCount(), 3);
  for (std::uint32_t level = 1; level < cooked.View().LodCount(); ++level) {
    const float lowest = std::ranges::min(cooked.Corners(kPosition, level), {},
                                          [](const Float4& point) { return point[1]; })[1];
    EXPECT_LE(lowest + 3, cooked.View().Lod(level).GetError() + 1e-3) << level;
    EXPECT_LE(cooked.View().Lod(level).GetError(), 0.4);
  }
}

TEST(MeshLods, NoVertexOfTheFullMeshIsFurtherFromALevelThanItsError) {
  const auto height = [](double x, double y) { return 0.1 * std::sin(9 * x * y) + (x > 0.7 ? 0.2 : 0); };
  const CookedMesh cooked(ModelOf(Sheet(20, [&](double u, double v) { return Vector{u, v, height(u, v)}; })));
  ASSERT_GE(cooked.View().LodCount(), 4);
  const auto full = cooked.Corners(kPosition);
  for (std::uint32_t level = 1; level < cooked.View().LodCount(); ++level) {
    const auto corners = cooked.Corners(kPosition, level);
    double furthest = 0;
    for (const Float4& point : std::set(full.begin(), full.end())) {
      double nearest = 1;
      for (std::size_t i = 0; i < corners.size(); i += 3) {
        const Triangle triangle{Widen(corners[i]), Widen(corners[i + 1]), Widen(corners[i + 2])};
        nearest = std::min(nearest, SquaredDistanceTo(triangle, Widen(point)));
      }
      furthest = std::max(furthest, std::sqrt(nearest));
    }
    EXPECT_LE(furthest, cooked.View().Lod(level).GetError() + 1e-6) << level;
  }
}

TEST(MeshLods, AFacetedMeshIsSimplifiedToo) {
  mesh::Surface ball = Ball(32);
  ball.normals.clear();
  const CookedMesh cooked(ModelOf(ball));
  ASSERT_GE(cooked.View().LodCount(), 4);
  const auto points = cooked.Corners(kPosition, 2);
  const auto normals = cooked.Corners(kNormal, 2);
  int outward = 0;
  for (std::size_t i = 0; i < points.size(); ++i)
    outward += Dot(Widen(points[i]), Widen(normals[i])) > 0.9 ? 1 : 0;
  EXPECT_GT(outward, points.size() * 9 / 10);
}

TEST(MeshLods, AStraightLimbKeepsVerticesWhereItBends) {
  const CookedMesh cooked(BuildModel([](mesh::ModelBuilder& model) {
    const mesh::NodeIndex shoulder = model.AddNode({.role = mesh::NodeRole::kJoint});
    const mesh::NodeIndex elbow = model.AddNode({.parent = shoulder, .role = mesh::NodeRole::kJoint});
    mesh::SourceSurface limb{Sheet(32,
                                   [](double u, double v) {
                                     return Vector{u, v, 0};
                                   }),
                             model.AddNode({})};
    limb.skin = model.AddSkin({{shoulder, elbow}, {Affine(), Affine()}});
    for (std::uint32_t i = 0; i < limb.surface.positions.size(); ++i)
      limb.influences.push_back({i, limb.surface.positions[i][0] > 0.5F ? 1U : 0U, 1});
    Ok(model.AddSurface(limb));
  }));
  std::set<float> columns;
  for (const Float4& point : cooked.Corners(kPosition, cooked.View().LodCount() - 1))
    columns.insert(point[0]);
  EXPECT_THAT(columns, testing::IsSupersetOf({0.5F, 17 / 32.0F}));
}

TEST(MeshLods, TheFirstSlicesOpenWithoutTheRest) {
  const CookedMesh cooked(ModelOf(Ball(24)));
  const std::vector<SliceInfo> slices = MakeMeshModule().cooker->Slices(cooked.bytes);
  ASSERT_EQ(slices.size(), cooked.View().LodCount());
  SlicedBytes sliced(ByteSize{cooked.bytes.size()});
  for (std::size_t i = 0, start = 0; i < slices.size(); start = slices[i++].end.bytes) {
    sliced.Append(ByteSpan(cooked.bytes).subspan(start, slices[i].end.bytes - start));
    const MeshView view = Ok(MeshView::Open(sliced));
    EXPECT_EQ(view.FirstLod(), slices.size() - 1 - i);
    const MeshLod finest = view.Lod(0);
    EXPECT_EQ(std::pair(finest.IndexCount() / 3, finest.GetError()),
              std::pair(slices[i].elements, slices[i].error));
    std::vector<std::uint16_t> indices(finest.IndexCount());
    Ok(finest.DecodeIndices(indices));
  }
}

TEST(MeshLods, SettingsTurnThemOff) {
  const CookedMesh cooked(ModelOf(Ball(24)), {{{"lods", std::int64_t{1}}, {"meshlets", false}}});
  EXPECT_EQ(std::pair(cooked.View().LodCount(), cooked.View().Lod(0).MeshletCount()), std::pair(1U, 0U));
}

TEST(Meshlets, CoverEachRangeWithinTheirLimitsAndBounds) {
  for (const std::string handedness : {"right", "left"}) {
    const CookedMesh cooked(ModelOf(Ball(40)), {{{"meshlet_vertices", std::int64_t{32}},
                                                 {"meshlet_triangles", std::int64_t{42}},
                                                 {"handedness", handedness}}});
    const MeshLod lod = cooked.View().Lod(0);
    const auto points = cooked.Corners(kPosition);
    std::vector<std::uint32_t> indices(lod.IndexCount());
    std::vector<std::uint32_t> vertices(lod.MeshletVertexCount());
    Bytes corners(indices.size());
    Ok(lod.DecodeIndices(indices));
    Ok(lod.DecodeMeshlets(indices, vertices, corners));

    const Vector camera{0, 0, 50};
    std::uint32_t next = 0;
    std::uint32_t culled = 0;
    for (std::uint32_t i = 0; i < lod.MeshletCount(); ++i) {
      const Meshlet meshlet = lod.GetMeshlet(i);
      ASSERT_EQ(meshlet.first_index, std::exchange(next, next + meshlet.index_count));
      EXPECT_TRUE(meshlet.vertex_count <= 32 && meshlet.index_count <= 3 * 42);
      const Vector away = Widen(meshlet.center) - camera;
      const bool is_culled =
          Dot(away, Widen(meshlet.cone_axis)) >= meshlet.cone_cutoff * Length(away) + meshlet.radius;
      culled += is_culled ? 1 : 0;
      for (std::uint32_t at = meshlet.first_index; at < next; ++at) {
        ASSERT_EQ(vertices[meshlet.first_vertex + corners[at]], indices[at]);
        ASSERT_LE(Length(Widen(points[at]) - Widen(meshlet.center)), meshlet.radius);
        ASSERT_TRUE(!is_culled || points[at][2] < 0.15F);
      }
    }
    EXPECT_EQ(std::pair(next, lod.Range(0).meshlet_count), std::pair(lod.IndexCount(), lod.MeshletCount()));
    EXPECT_GT(culled, lod.MeshletCount() / 6);
  }
}

}  // namespace
}  // namespace galley::test
