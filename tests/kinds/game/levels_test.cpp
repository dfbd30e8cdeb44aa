#include <DetourNavMeshQuery.h>
#include <fmt/format.h>

#include <random>
#include <set>

#include "galley/mesh_view.h"
#include "galley/tile_streamer.h"
#include "geometry/triangles.h"
#include "geometry/trs.h"
#include "kinds/game/game_project.h"

namespace galley::test {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::Key;
using testing::Not;
using testing::Pair;

/// Of what a game would draw: the cooked meshes, where the cooked level and its prefabs and tiles put them.
void AddDrawn(const Handle<LevelView>& handle, const Affine& above, std::vector<Triangle>& triangles) {
  const LevelView level = Ok(handle.Get());
  for (std::uint32_t i = 0; i < level.ActorCount(); ++i) {
    const Actor actor = level.ActorAt(i);
    const Affine transform = above * ToAffine(actor.transform);
    if (actor.prefab) AddDrawn(Ok(handle.Dependency<LevelView>(*actor.prefab)), transform, triangles);
    if (!actor.mesh) continue;
    const MeshView mesh = Ok(Ok(handle.Dependency<MeshView>(*actor.mesh)).Get());
    Bytes vertices(std::size_t{mesh.Lod(0).VertexCount()} * mesh.Stride(0));
    std::vector<std::uint32_t> indices(mesh.Lod(0).IndexCount());
    Ok(mesh.Lod(0).DecodeVertices(0, vertices));
    Ok(mesh.Lod(0).DecodeIndices(indices));
    const VertexAttribute position =
        mesh.FindAttribute(VertexSemantic::kPosition).value_or(VertexAttribute());
    const auto corner = [&](std::size_t at) {
      return transform.Point(
          Widen(position.Read(ByteSpan(vertices).subspan(std::size_t{indices[at]} * mesh.Stride(0)))));
    };
    for (std::size_t at = 0; at < indices.size(); at += 3)
      triangles.push_back({corner(at), corner(at + 1), corner(at + 2)});
  }
}

double CastAtEach(std::span<const Triangle> triangles, Vector origin, Vector direction) {
  double nearest = HUGE_VAL;
  for (const Triangle& triangle : triangles) {
    const auto solver =
        Affine{triangle[1] - triangle[0], triangle[2] - triangle[0], direction * -1, triangle[0]}.Inverse();
    const Vector hit = solver ? solver->Point(origin) : Vector{-1, -1, -1};
    if (hit.x >= 0 && hit.y >= 0 && hit.x + hit.y <= 1 && hit.z >= 0) nearest = std::min(nearest, hit.z);
  }
  return nearest;
}

/// In the engine's space.
std::vector<Point> FindPath(const NavMeshView& view, const Point& from, const Point& to) {
  dtNavMesh navmesh;
  const auto params = std::bit_cast<dtNavMeshParams>(view.Params());
  EXPECT_TRUE(dtStatusSucceed(navmesh.init(&params)));
  std::vector<Bytes> tiles(view.TileCount());
  for (std::uint32_t i = 0; i < tiles.size(); ++i) {
    tiles[i].assign(view.Tile(i).begin(), view.Tile(i).end());
    EXPECT_TRUE(
        dtStatusSucceed(navmesh.addTile(tiles[i].data(), static_cast<int>(tiles[i].size()), 0, 0, nullptr)));
  }
  dtNavMeshQuery query;
  query.init(&navmesh, 2048);
  const dtQueryFilter filter;
  std::array<Point, 2> ends = {view.ToDetour(from), view.ToDetour(to)};
  std::array<dtPolyRef, 2> polygons{};
  for (std::size_t i = 0; i < 2; ++i)
    query.findNearestPoly(Point(ends[i]).data(), Point{0.5F, 1, 0.5F}.data(), &filter, &polygons[i],
                          ends[i].data());
  std::array<dtPolyRef, 256> corridor{};
  int count = 0;
  if (query.findPath(polygons[0], polygons[1], ends[0].data(), ends[1].data(), &filter, corridor.data(),
                     &count, corridor.size()) != DT_SUCCESS)
    return {};
  std::vector<Point> path(64);
  query.findStraightPath(ends[0].data(), ends[1].data(), corridor.data(), count, path.front().data(), nullptr,
                         nullptr, &count, 64);
  path.resize(static_cast<std::size_t>(count));
  for (Point& point : path) point = view.FromDetour(point);
  return path;
}

class Levels : public GameProject {
 protected:
  /// A floor from -20 to 20 each way, and along z = 0 a wall from x = -6 to 10.
  static std::string Yard(std::string_view bakes) {
    return std::string(bakes) + '\n' + ActorText(1, "mesh = 'builtin:plane'\nscale = 40") +
           ActorText(2, "mesh = 'builtin:cube'\nposition = [2, 1.5, 0]\nscale = [16, 3, 0.5]");
  }

  void ExpectPathAroundTheWall(const Affine& axes = {}) {
    const std::vector<Point> path = FindPath(Ok(Load<NavMeshView>("a.level#navmesh/baked").Get()),
                                             Narrow(axes.Point({0, 0, -10})), Narrow(axes.Point({0, 0, 10})));
    ASSERT_GE(path.size(), 3U);
    const auto east = [&](const Point& point) { return Dot(Widen(point), axes.x); };
    EXPECT_THAT(east(std::ranges::min(path, {}, east)), testing::AllOf(testing::Lt(-6.1), testing::Gt(-7.5)));
    EXPECT_LT(Length(Widen(path.back()) - axes.Point({0, 0, 10})), 0.3);
  }

  void ExpectBvhAgreesWithBruteForce(int rays) {
    std::vector<Triangle> drawn;
    AddDrawn(Load<LevelView>("a.level"), {}, drawn);
    const auto handle = Load<BvhView>("a.level#bvh/baked");
    const BvhView bvh = Ok(handle.Get());
    std::mt19937 random(1);
    const auto any = [&](float reach) {
      return std::uniform_real_distribution<float>(-reach, reach)(random);
    };
    int hits = 0;
    for (int i = 0; i < rays; ++i) {
      const Ray ray{{any(12), any(12), any(12)}, {any(1), i % 7 == 0 ? 0 : any(1), any(1)}};
      const double expected = CastAtEach(drawn, Widen(ray.origin), Widen(ray.direction));
      const std::optional<RayHit> hit = bvh.Raycast(ray);
      ASSERT_EQ(hit.has_value(), expected < HUGE_VAL) << i;
      if (!hit) continue;
      ++hits;
      ASSERT_NEAR(hit->distance, expected, 1e-3 * (1 + expected)) << i;
      ASSERT_FALSE(bvh.Raycast({ray.origin, ray.direction, hit->distance * 0.99F})) << i;
    }
    EXPECT_GT(hits, rays / 5);
  }

  void UpdateUntilIdle(TileStreamer& streamer, const Point& position, float radius) {
    do {
      Ok(streamer.Update(position, radius));
      game->Update();
    } while (game->Stats().is_busy);
  }
};

TEST_F(Levels, ActorsShareOneMeshAndKeepTheirProperties) {
  std::string text = "[properties]\ntitle = 'Yard'\n[[lights]]\ntype = 'sun'\ndirection = [0, -2, 0]\n";
  for (unsigned i = 500; i > 0; --i)
    text += ActorText(
        i,
        fmt::format(
            "mesh = 'builtin:sphere'\nposition = [{0}, 0, 0]\nrotation = [0, 90, 0]\nproperties.n = {0}", i));
  Write("a.level", text);
  EXPECT_THAT(Cook(), ElementsAre(Pair("level", 1), Pair("material", 1), Pair("mesh", 1)));
  const auto handle = Load<LevelView>("a.level");
  const LevelView level = Ok(handle.Get());
  EXPECT_EQ(std::pair(level.ActorCount(), handle.DependencyCount()), std::pair(500U, 1U));
  const Actor actor = level.FindActor(IdOfActor(300)).value_or(Actor());
  EXPECT_EQ(actor.properties["n"].Integer(), 300);
  EXPECT_LT(Length(ToAffine(actor.transform).Point({1, 0, 0}) - Vector{300, 0, -1}), 1e-6);
  EXPECT_EQ(level.Properties()["title"].Text(), "Yard");
  EXPECT_EQ(level.LightAt(0).direction, (Point{0, -1, 0}));
  EXPECT_FALSE(level.FindActor(IdOfActor(501)));
}

TEST_F(Levels, DetourWalksAroundAWallInAnyAxes) {
  Write("a.level", Yard("[navmesh]"));
  Cook();
  ExpectPathAroundTheWall();
  Write("galley.toml", "[settings]\nup = '+z'\nforward = '+x'\nhandedness = 'left'");
  Cook();
  ExpectPathAroundTheWall({{0, -1, 0}, {0, 0, 1}, {1, 0, 0}});
}

TEST_F(Levels, EachEditRebakesOnlyWhatItTouches) {
  const auto write = [&](int light, int crate, std::string_view sound) {
    Write("lamp.prefab", fmt::format("[[lights]]\ntype = 'point'\nintensity = {}\n", crate > 15 ? 2 : 1));
    Write("hum.asset", sound);
    Write("a.level",
          Yard("[navmesh]\n[bvh]\n[lightmap]\ntexels_per_metre = 0.5\nsamples = 4") +
              ActorText(
                  3, fmt::format(
                         "mesh = 'builtin:cube'\nposition = [{}, 0.5, 6]\nproperties.hum = 'asset:hum.asset'",
                         std::min(crate, 15))) +
              ActorText(4, "prefab = 'lamp.prefab'\nposition = [0, 2, 5]") +
              fmt::format("[[lights]]\ntype = 'sky'\nintensity = {}", light));
  };
  write(1, 5, "a = 1");
  EXPECT_THAT(Cook(), Contains(Pair("navmesh_tile", 16)));
  write(2, 5, "a = 1");
  EXPECT_THAT(Cook(), ElementsAre(Pair("level", 1), Pair("lightmap", 1), Pair("lightmap_trace", 1)));
  write(2, 5, "a = 2");
  EXPECT_THAT(Cook(), ElementsAre(Pair("config", 1)));
  write(2, 7, "a = 2");
  EXPECT_THAT(Cook(), Contains(Pair("navmesh_tile", 1)));
  write(2, 15, "a = 2");
  EXPECT_THAT(Cook(), Contains(Pair("navmesh_tile", 2)));
  write(2, 16, "a = 2");
  EXPECT_THAT(Cook(), testing::AllOf(Contains(Key("lightmap_trace")), Not(Contains(Key("navmesh_tile")))));
}

TEST_F(Levels, TheBvhAgreesWithBruteForceThroughPrefabsAndMirrors) {
  Write("galley.toml", "[settings]\nposition_error = 0\nhandedness = 'left'");
  Write("pair.prefab", ActorText(1, "mesh = 'builtin:cube'\nrotation = [10, 20, 30]\nscale = [1, 2, 3]") +
                           ActorText(2, "mesh = 'builtin:sphere'\nposition = [3, 0, 0]\nscale = -2"));
  Write("a.level",
        Yard("[bvh]") + ActorText(3, "prefab = 'pair.prefab'\nposition = [0, 5, 5]\nscale = [2, 1, 1]"));
  Cook();
  ExpectBvhAgreesWithBruteForce(1000);

  const auto handle = Load<BvhView>("a.level#bvh/baked");
  const BvhView bvh = Ok(handle.Get());
  const RayHit hit = bvh.Raycast({{-6.01F, 10, 5.01F}, {0, -1, 0}}).value_or(RayHit());
  EXPECT_EQ(std::pair(hit.triangle.actor, hit.triangle.instance),
            std::pair(IdOfActor(3), IdOfActor(2).Within(IdOfActor(3))));
  EXPECT_GT(hit.normal[1], 0.95F);
  const auto touched = [&](const Bounds& box) {
    std::multiset<ActorId> actors;
    bvh.Overlap(box,
                [&](const LevelTriangle& triangle) { return actors.insert(triangle.actor) != actors.end(); });
    return actors;
  };
  EXPECT_THAT(touched({{15, -1, 12}, {16, 1, 13}}), ElementsAre(IdOfActor(1)));
  EXPECT_THAT(touched({{-1, 1, -0.1F}, {1, 2, 0.1F}}), ElementsAre());
  EXPECT_EQ(touched(bvh.GetBounds()).size(), 2 + 12 + 12 + 768U);
}

TEST_F(Levels, DamagedBytesAreRefusedOrSafeToRead) {
  Write("a.level", Yard("[bvh]\n[tiles]\n[[lights]]\ntype = 'sky'") + ActorText(3, "name = 'start'"));
  Cook();
  ExpectDamageIsSafe<BvhView>(Ok(Load<BvhView>("a.level#bvh/baked").Data()).Head(), [](const BvhView& bvh) {
    (void)bvh.Raycast({{0, 5, 0}, {0, -1, 0}});
    bvh.Overlap({{-9, -9, -9}, {9, 9, 9}}, [](const LevelTriangle& /*triangle*/) { return true; });
  });
  ExpectDamageIsSafe<LevelView>(Ok(Load<LevelView>("a.level").Data()).Head(), [](const LevelView& level) {
    for (std::uint32_t i = 0; i < level.ActorCount(); ++i) (void)std::string(level.ActorAt(i).name);
  });
}

TEST_F(Levels, ADungeonIsWalkedHitAndStreamed) {
  if (!Corpus()) GTEST_SKIP() << "needs the corpus";
  for (const char* name : {"floor_wood_small", "wall_half"})
    CopyFromCorpus(std::string("game/levels/dungeon/obj/") + name + ".obj");
  Write("galley.toml", "[settings]\nposition_error = 0");
  std::string actors;
  for (unsigned i = 0; i < 144; ++i)
    actors += ActorText(i, fmt::format("mesh = 'floor_wood_small.obj'\nposition = [{}, 0, {}]",
                                       2.0 * (i % 12) - 11, 2.0 * (i - i % 12) / 12 - 11));
  for (unsigned i = 0; i < 9; ++i)
    actors += ActorText(200 + i, fmt::format("mesh = 'wall_half.obj'\nposition = [{}, 0, 0]", 2.0 * i - 6));
  Write("a.level", "[navmesh]\n[bvh]\n" + actors);
  Cook();
  ExpectPathAroundTheWall();
#ifdef NDEBUG
  ExpectBvhAgreesWithBruteForce(10'000);
#endif

  Write("a.level", "[tiles]\nsize = 4\n" + actors);
  Cook();
  TileStreamer streamer(Load<TileGridView>("a.level#tile_grid/baked"));
  for (const float x : {-11.0F, 11.0F}) {
    UpdateUntilIdle(streamer, {x, 0, 10}, 1);
    ASSERT_EQ(std::ranges::count_if(streamer.Tiles(), &AssetHandle::IsReady), 1);
    EXPECT_EQ(std::ranges::find_if(streamer.Tiles(), &AssetHandle::IsReady)->Name(),
              x < 0 ? "a.level#level/tile_-3_2" : "a.level#level/tile_2_2");
  }
}

TEST_F(Levels, WalkingLoadsAndDropsTilesAndTheirMeshes) {
  std::string text = "[tiles]\nsize = 10\n" + ActorText(100, "name = 'start'");
  for (unsigned i = 0; i < 20; ++i)
    text += ActorText(
        i, fmt::format("mesh = 'builtin:{}'\nposition = [{}, 0, 5]", i < 19 ? "cube" : "sphere", 10 * i + 5));
  Write("a.level", text);
  Cook();
  const auto handle = Load<LevelView>("a.level");
  EXPECT_EQ(game->Stats().assets, 2U);
  EXPECT_EQ(Ok(handle.Get()).ActorCount(), 1U);
  TileStreamer streamer(
      Ok(handle.Dependency<TileGridView>(Ok(handle.Get()).BakeSlot(LevelBake::kTileGrid).value_or(9))));
  for (unsigned step = 0; step < 20; ++step) {
    UpdateUntilIdle(streamer, {10.0F * static_cast<float>(step) + 5, 0, 5}, 12);
    std::set<ActorId> near;
    for (const Handle<LevelView>& tile : streamer.Tiles()) {
      if (tile.IsReady()) near.insert(Ok(tile.Get()).ActorAt(0).id);
    }
    EXPECT_THAT(near, testing::AllOf(Contains(IdOfActor(step)), testing::SizeIs(step % 19 == 0 ? 2 : 3)));
    game->CollectAll();
    EXPECT_EQ(game->Stats().assets, 2 + near.size() + (step >= 18 ? 3 : 2)) << step;
  }
}

}  // namespace
}  // namespace galley::test
