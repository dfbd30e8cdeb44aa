#include <fmt/format.h>

#include <numbers>

#include "codecs/block_codec.h"
#include "galley/bake_views.h"
#include "galley/mesh_view.h"
#include "geometry/triangles.h"
#include "geometry/trs.h"
#include "kinds/game/game_project.h"
#include "support/png_builder.h"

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

TEST_F(Lightmaps, ABounceHeedsAColourProfileOnlyWhereTheTextureDoes) {
  // The picture is one texel of 128, and states a gamma of 1.
  const Bytes png = PngBuilder(1, 1, PngBuilder::kGray).Chunk("gAMA", {0, 1, 0x86, 0xa0}).Finish({0, 128});
  Write("of_gltf.png", AsText(png));
  Write("of_material.png", AsText(png));
  Write("plain.material", "textures.base_color = 'of_material.png'");
  Write("paint.gltf", R"({"asset": {"version": "2.0"}, "images": [{"uri": "of_gltf.png"}],
    "textures": [{"source": 0}], "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}],
    "buffers": [{"byteLength": 36,
      "uri": "data:application/octet-stream;base64,AACAPwAAAAAAAAAAAAAAAAAAgD8AAAAAAAAAAAAAAAAAAIA/"}],
    "bufferViews": [{"buffer": 0, "byteLength": 36}],
    "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"}],
    "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "material": 0}]}],
    "materials": [{"name": "paint", "pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}]})");
  Write("wall.obj", "usemtl paint\nv 0 -1 -1\nv 0 -1 1\nv 0 1 1\nv 0 1 -1\nf 1 2 3 4\n");
  // The sun only grazes the floor, half of whose sky is the lit wall.
  const auto albedo_of = [&](std::string_view material) {
    Write("galley.toml", fmt::format("[[rules]]\nmatch = 'wall.obj'\nmaterials.paint = '{}'", material));
    Bake("bounces = 1\n[[lights]]\ntype = 'sun'\nintensity = 3.14159265\ndirection = [1, 0, 0]",
         ActorText(2, "mesh = 'wall.obj'\nposition = [4, 0, 0]\nscale = 1000\nlightmap_scale = 0"));
    return 2 * OnFloor(0, 0);
  };
  EXPECT_NEAR(albedo_of("plain.material"), 0.502, 0.03);
  EXPECT_NEAR(albedo_of("paint.gltf#material/paint"), 0.216, 0.02);
}

TEST_F(Lightmaps, ASpotFadesBetweenItsTwoCones) {
  Bake("[[lights]]\ntype = 'spot'\nintensity = 50\nposition = [0, 4, 0]\ninner_angle = 20\nouter_angle = 40");
  const auto cosine_of = [](double degrees) { return std::cos(degrees * std::numbers::pi / 180); };
  for (const double x : {0.0, 1.0, 2.0, 2.5, 3.8}) {
    const double distance = std::hypot(x, 4.0);
    const double inward =
        std::clamp((4 / distance - cosine_of(40)) / (cosine_of(20) - cosine_of(40)), 0.0, 1.0);
    EXPECT_NEAR(OnFloor(x, 0), 50 * 4 / std::pow(distance, 3) * inward * inward / std::numbers::pi, 0.02)
        << x;
  }
}

/// The share of a surface's sky that a parallel rectangle takes, if one corner is a metre right above it.
/// Each side may be negative.
double ShareOfParallelRectangle(double width, double depth) {
  const auto half = [](double a, double b) { return a / std::hypot(1, a) * std::atan(b / std::hypot(1, a)); };
  return (half(width, depth) + half(depth, width)) / (2 * std::numbers::pi);
}

constexpr std::string_view kCeilingLight =
    "position = [0, 1, 0]\nrotation = [-90, 0, 0]\nlight = {type = 'area', intensity = 8, size = [4, 2]}";

TEST_F(Lightmaps, AnAreaLightGivesWhatItsRectangleDoes) {
  Bake("", ActorText(2, kCeilingLight));
  for (const double x : {0.0, 1.5, 2.5, 3.5}) {
    const double share = 2 * (ShareOfParallelRectangle(2 - x, 1) + ShareOfParallelRectangle(2 + x, 1));
    EXPECT_NEAR(OnFloor(x, 0) / share, 1, 0.03) << x;
  }

  // A window, half of which is below the floor, lights only what is in front of it.
  Bake("", ActorText(2, "light = {type = 'area', intensity = 16, size = [4, 4]}"));
  for (const double z : {1.0, 3.0}) {
    const double share =
        (std::atan(2 / z) - z / std::hypot(z, 2) * std::atan(2 / std::hypot(z, 2))) / std::numbers::pi;
    EXPECT_NEAR(OnFloor(0, -z) / share, 1, 0.03) << z;
    EXPECT_LT(OnFloor(0, z), 1e-3);
  }
}

TEST_F(Lightmaps, AnAreaLightCastsASoftShadow) {
  // The board hides the half of the light whose z is positive.
  Bake("bounces = 0",
       ActorText(2, kCeilingLight) +
           ActorText(
               3,
               "mesh = 'builtin:cube'\nposition = [0, 0.99, 4]\nscale = [8, 0.002, 8]\nlightmap_scale = 0"));
  EXPECT_NEAR(OnFloor(0, 0) / (2 * ShareOfParallelRectangle(2, 1)), 1, 0.1);
}

TEST_F(Lightmaps, AnActorThatCastsNoShadowIsLitAndBlocksNothing) {
  Bake("[[lights]]\ntype = 'sky'\n[[lights]]\ntype = 'sun'\nintensity = 3.14159265",
       ActorText(2, "mesh = 'builtin:cube'\nposition = [0, 2, 0]\nscale = 2\ncasts_shadow = false"));
  EXPECT_NEAR(OnFloor(0, 0), 2, 0.02);
  EXPECT_TRUE(Ok(Load<LightmapView>("a.level#lightmap/baked").Get()).FindRegion(IdOfActor(2)));
}

TEST_F(Lightmaps, AnInvisibleActorThatCastsShadowsReflectsNothing) {
  const std::string hidden = "mesh = 'builtin:cube'\nvisible = false\ncasts_shadow = true\n";
  Bake("[[lights]]\ntype = 'sky'", ActorText(2, hidden + "position = [1004, 0, 0]\nscale = 2000") +
                                       ActorText(3, "mesh = 'builtin:cube'\nvisible = false"));
  EXPECT_NEAR(OnFloor(0, 0), 0.5, 0.03);
  EXPECT_FALSE(Ok(Load<LightmapView>("a.level#lightmap/baked").Get()).FindRegion(IdOfActor(2)));

  // The floor within it can be seen, so it takes no light from the texels around.
  Bake("[[lights]]\ntype = 'sky'", ActorText(2, hidden));
  EXPECT_LT(OnFloor(0, 0), 0.02);
}

TEST_F(Lightmaps, RegionsAreWholeBlocksOfTheirFormat) {
  Write("galley.toml", "settings.hdr_format = 'astc_hdr6x6'");
  Bake("[[lights]]\ntype = 'sky'",
       ActorText(2, "mesh = 'builtin:plane'\nposition = [9, 0, 0]\nscale = 2.5") +
           ActorText(3, "mesh = 'builtin:plane'\nposition = [-9, 0, 0]\nscale = 3.2"));
  const LightmapView lightmap = Ok(Load<LightmapView>("a.level#lightmap/baked").Get());
  ASSERT_EQ(lightmap.RegionCount(), 3U);
  for (std::uint32_t i = 0; i < 3; ++i) {
    const LightmapRegion region = lightmap.Region(i);
    for (const float share : {region.scale, region.offset[0], region.offset[1]})
      EXPECT_EQ(std::lround(share * static_cast<float>(lightmap.Texture().Width())) % 6, 0) << i;
  }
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
