#include <fmt/format.h>

#include <numbers>

#include "codecs/block_codec.h"
#include "galley/bake_views.h"
#include "galley/mesh_view.h"
#include "geometry/triangles.h"
#include "geometry/trs.h"
#include "kinds/game/game_project.h"

namespace galley::test {
namespace {

class Lightmaps : public GameProject {
 protected:
  /// Cooks a level whose first actor is a floor 8 m square.
  void Bake(std::string_view lights, std::string_view more = {}, std::string_view floor = "builtin:plane") {
    Write("a.level", fmt::format("[lightmap]\nsamples = 64\ntexels_per_metre = 6\n{}\n{}{}", lights,
                                 ActorText(1, fmt::format("mesh = '{}'\nscale = 8", floor)), more));
    Cook();
  }

  /// The red that a renderer would get at that point of the floor: through the cooked mesh's UVs, filtered.
  double OnFloor(double x, double z) {
    const auto level = Load<LevelView>("a.level");
    const Actor actor = Ok(level.Get()).ActorAt(0);
    const MeshView mesh = Ok(Ok(level.Dependency<MeshView>(actor.mesh.value_or(9))).Get());
    Bytes vertices(std::size_t{mesh.Lod(0).VertexCount()} * mesh.Stride(0));
    Ok(mesh.Lod(0).DecodeVertices(0, vertices));
    const auto at = [&](VertexSemantic semantic, std::size_t vertex) {
      return Widen(mesh.FindAttribute(semantic)
                       .value_or(VertexAttribute())
                       .Read(ByteSpan(vertices).subspan(vertex * mesh.Stride(0))));
    };
    const auto frame = [&](VertexSemantic semantic, Vector third) {
      return Affine{at(semantic, 1) - at(semantic, 0), at(semantic, 2) - at(semantic, 0), third,
                    at(semantic, 0)};
    };
    const Vector uv = frame(VertexSemantic::kUv1, {})
                          .Point(frame(VertexSemantic::kPosition, {0, 1, 0})
                                     .Inverse()
                                     .value_or(Affine())
                                     .Point({x / 8, 0, z / 8}));

    const LightmapView lightmap = Ok(Load<LightmapView>("a.level#lightmap/baked").Get());
    const LightmapRegion region = lightmap.FindRegion(actor.id).value_or(LightmapRegion());
    const std::uint32_t side = lightmap.Texture().Width();
    const HalfImage page = DecodeBc6h(lightmap.Texture().Mip(0, region.layer).bytes, {side, side});
    const double u = (uv.x * region.scale + region.offset[0]) * side - 0.5;
    const double v = (uv.y * region.scale + region.offset[1]) * side - 0.5;
    double sum = 0;
    for (const double column : {std::floor(u), std::floor(u) + 1}) {
      for (const double row : {std::floor(v), std::floor(v) + 1})
        sum += FromHalf(page.Row(static_cast<std::size_t>(row))[static_cast<std::size_t>(column)][0]) *
               (1 - std::abs(u - column)) * (1 - std::abs(v - row));
    }
    return sum;
  }
};

TEST_F(Lightmaps, APlaneUnderAnEvenSkyAndASun) {
  Bake("[[lights]]\ntype = 'sky'\nintensity = 2\ncolor = [0.5, 1, 1]");
  for (const double place : {-4.0, -1.3, 0.0, 4.0}) EXPECT_NEAR(OnFloor(place, -place), 1, 0.01) << place;
  Bake("[[lights]]\ntype = 'sun'\nintensity = 10\ndirection = [3, -4, 0]");
  EXPECT_NEAR(OnFloor(1, 2) * std::numbers::pi / 8, 1, 0.01);
}

TEST_F(Lightmaps, APointLightFallsOffAsTheSquareWithTheSourcesUvsOrOurs) {
  Write("floor.obj", "v -.5 0 -.5\nv -.5 0 .5\nv .5 0 .5\nv .5 0 -.5\nf 1 2 3 4\n");
  for (const char* floor : {"builtin:plane", "floor.obj"}) {
    Bake("[[lights]]\ntype = 'point'\nintensity = 50\nposition = [-1, 2, 0.5]", "", floor);
    for (const double x : {-1.0, 0.0, 1.0, 2.0, 3.5}) {
      const double distance = std::hypot(x + 1, 2.0, 0.5);
      EXPECT_NEAR(OnFloor(x, 0) / (50 * 2 / std::pow(distance, 3) / std::numbers::pi), 1, 0.03) << floor << x;
    }
  }
}

TEST_F(Lightmaps, ARoofCastsAShadowAndAWallBouncesLight) {
  const std::string sun = "[[lights]]\ntype = 'sun'\nintensity = 3.14159265\ndirection = ";
  Bake(sun + "[0, -1, 0]",
       ActorText(2, "mesh = 'builtin:cube'\nposition = [0, 50, 0]\nscale = 2\nlightmap_scale = 0"));
  EXPECT_LT(OnFloor(0.5, 0.5), 0.01);
  EXPECT_NEAR(OnFloor(2, 0), 1, 0.03);

  // The sun only grazes the floor, half of whose sky is then a lit wall of albedo one half.
  Bake("bounces = 1\n" + sun + "[1, 0, 0]",
       ActorText(2, "mesh = 'builtin:cube'\nposition = [1004, 0, 0]\nscale = 2000\nlightmap_scale = 0"));
  EXPECT_NEAR(OnFloor(0, 0) / 0.25, 1, 0.05);
}

TEST_F(Lightmaps, TheBytesAreTheSameOnAnyNumberOfThreads) {
  Write("a.level",
        "[navmesh]\n[bvh]\n[lightmap]\nsamples = 8\n[[lights]]\ntype = 'sky'\n[[lights]]\ntype = "
        "'sun'\nradius = 3\n" +
            ActorText(1, "mesh = 'builtin:plane'\nscale = 5") + ActorText(2, "mesh = 'builtin:sphere'"));
  std::vector<Bytes> manifests;
  for (const unsigned threads : {1U, 5U}) {
    for (const char* made : {".galley", "GameData"}) std::filesystem::remove_all(folder / made);
    Cook(threads);
    manifests.push_back(ReadBytes(folder / "GameData/desktop/assets.manifest"));
  }
  EXPECT_EQ(manifests[0], manifests[1]);
}

}  // namespace
}  // namespace galley::test
