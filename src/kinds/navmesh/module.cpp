#include <DetourNavMesh.h>

#include <atomic>
#include <nlohmann/json.hpp>

#include "formats/navmesh/navmesh_layout.h"
#include "galley/exporter.h"
#include "galley/module.h"
#include "geometry/engine_space.h"
#include "geometry/euler.h"
#include "geometry/triangles.h"
#include "kinds/bake/obj_text.h"
#include "kinds/bake/scene.h"
#include "kinds/navmesh/tile.h"

namespace galley {
namespace {

using TilePlace = std::array<std::int32_t, 2>;

/// Detour names a polygon in 32 bits, and keeps ten of them for itself.
constexpr unsigned kReferenceBits = 22;
constexpr std::size_t kMostNavTiles = 1U << 18U;
constexpr int kMostTileCells = 2048;

/// The keys of a level's table [navmesh].
struct NavMeshKeys : SettingFields {
  float agent_radius = Number<float>("agent_radius", 0.4, {0, 50}, "The radius of an agent, in metres.");
  float agent_height = Number<float>("agent_height", 1.8, {0.05, 100}, "The height of an agent, in metres.");
  float max_step =
      Number<float>("max_step", 0.4, {0, 100}, "The highest step that an agent climbs, in metres.");
  float max_slope =
      Number<float>("max_slope", 45, {0, 89}, "The steepest slope that an agent walks, in degrees.");
  float cell_size = Number<float>("cell_size", 0.2, {0.01, 10}, "The width of Recast's voxel, in metres.");
  float cell_height =
      Number<float>("cell_height", 0.1, {0.01, 10}, "The height of Recast's voxel, in metres.");
  float tile_size =
      Number<float>("tile_size", 12.8, {1, 1000}, "The length of a navmesh tile's side, in metres.");
  float min_area =
      Number<float>("min_area", 1, {0, 1e4}, "Islands of fewer square metres than this are dropped.");
};

Result<bake::NavSettings> NavSettingsOf(const level::BakeRecipe& recipe) {
  const auto keys = ReadSettings<NavMeshKeys>(recipe.keys);
  const Vector steepest = ToAffine({.rotation = Narrow(FromEuler({keys.max_slope, 0, 0}))}).y;
  const bake::NavSettings settings{
      keys.cell_size,    keys.cell_height,
      keys.agent_radius, keys.agent_height,
      keys.max_step,     static_cast<float>(steepest.y),
      keys.min_area,     static_cast<std::int32_t>(std::lround(double{keys.tile_size} / keys.cell_size))};
  if (settings.tile_cells >= 8 && settings.tile_cells <= kMostTileCells && settings.BorderCells() < 128)
    return settings;
  return Invalid(
      fmt::format("tile_size must be from 8 to {} times cell_size, and agent_radius under 125 times",
                  kMostTileCells),
      "change them under [navmesh]");
}

/// The shortest turn that brings the engine's up to +Y.
Affine TurnToDetour(const Space& space) {
  const Vector up = ToSpace(space).y;
  if (up.y != 0) return {{1, 0, 0}, {0, up.y, 0}, {0, 0, up.y}};
  const Vector axis = Cross(up, {0, 1, 0});
  const auto turn = [&](Vector v) { return axis * Dot(axis, v) + Cross(axis, v); };
  return {turn({1, 0, 0}), turn({0, 1, 0}), turn({0, 0, 1})};
}

/// The scene's triangles, in Detour's space, by the tiles that they reach.
class NavGeometry {
 public:
  NavGeometry(const bake::Scene& scene, const bake::NavSettings& settings, const Affine& to_detour,
              JobContext& context)
      : scene_(scene),
        settings_(settings),
        to_detour_(to_detour),
        soups_(scene.meshes.size()),
        trees_(scene.meshes.size()) {
    context.ParallelFor(soups_.size(), [&](std::size_t i) {
      soups_[i] = bake::Soup::Of(scene.meshes[i].canonical);
      trees_[i] = TreeOfTriangles(soups_[i].positions, soups_[i].indices);
    });
  }

  /// Returns, for each tile, the instances that may reach it.
  Result<std::map<TilePlace, std::vector<std::uint32_t>>> FindTiles() const {
    std::map<TilePlace, std::vector<std::uint32_t>> tiles;
    const double border = (settings_.BorderCells() + 1.0) * settings_.cell_size;
    const auto tile_at = [&](double metres) {
      return static_cast<std::int32_t>(std::floor(metres / settings_.TileSize()));
    };
    for (std::uint32_t index = 0; index < scene_.instances.size(); ++index) {
      const bake::Instance& instance = scene_.instances[index];
      const Box box = trees_[instance.mesh].nodes.front().box.MovedBy(to_detour_ * instance.to_level);
      for (std::int32_t x = tile_at(box.min[0] - border); x <= tile_at(box.max[0] + border); ++x) {
        for (std::int32_t z = tile_at(box.min[2] - border); z <= tile_at(box.max[2] + border); ++z) {
          tiles[{x, z}].push_back(index);
          if (tiles.size() > kMostNavTiles)
            return Unsupported(fmt::format("it covers more than {} tiles", kMostNavTiles),
                               "raise tile_size and cell_size under [navmesh], or set navigation = false on "
                               "distant scenery");
        }
      }
    }
    return tiles;
  }

  bake::NavTileJob JobFor(TilePlace place, std::span<const std::uint32_t> instances) const {
    bake::NavTileJob job{settings_, place};
    const Box reach = bake::ReachOfTile(settings_, place);
    std::vector<std::uint32_t> near;
    for (const std::uint32_t index : instances) {
      const bake::Instance& instance = scene_.instances[index];
      const bake::Soup& soup = soups_[instance.mesh];
      const Affine transform = to_detour_ * instance.to_level;
      near.clear();
      trees_[instance.mesh].Search([&](const Box& box) { return box.MovedBy(transform).Touches(reach); },
                                   [&](std::uint32_t triangle) { near.push_back(triangle); });
      // An edit elsewhere in the mesh reorders its tree.
      std::ranges::sort(near);
      for (const std::uint32_t triangle : near)
        AddTriangle(TriangleAt(soup.positions, soup.indices, triangle), transform, reach, job.corners);
    }
    return job;
  }

 private:
  static void AddTriangle(Triangle triangle, const Affine& transform, const Box& reach,
                          std::vector<Float3>& corners) {
    if (transform.Mirrors()) std::swap(triangle[1], triangle[2]);
    Box box;
    for (const Vector corner : triangle) box.Include(corners.emplace_back(Narrow(transform.Point(corner))));
    if (!box.Touches(reach)) corners.resize(corners.size() - triangle.size());
  }

  const bake::Scene& scene_;
  bake::NavSettings settings_;
  Affine to_detour_;
  std::vector<bake::Soup> soups_;
  std::vector<BoxTree> trees_;
};

Result<Bytes> WriteNavMesh(std::span<const Result<Bytes>> tiles, navmesh_layout::Header header,
                           JobContext& context) {
  ByteWriter file;
  file.Write(header);
  std::vector<ByteTable> table;
  for (const Result<Bytes>& tile : tiles) {
    GALLEY_TRY(tile);
    if (tile->empty()) continue;
    header.params.max_polys = std::max(header.params.max_polys, LoadAt<dtMeshHeader>(*tile, 0).polyCount);
    table.push_back(AppendTable(file, *tile));
  }
  if (table.empty())
    context.Warn(
        "there is nowhere to walk",
        "check that the ground faces up and has navigation on, and the agent's size under [navmesh]");
  header.params.max_tiles = std::max(static_cast<std::int32_t>(table.size()), 1);
  const auto bits = [](std::int32_t count) {
    return static_cast<unsigned>(std::bit_width(static_cast<unsigned>(count) - 1));
  };
  if (bits(header.params.max_tiles) + bits(header.params.max_polys) > kReferenceBits)
    return Unsupported(fmt::format("{} tiles of up to {} polygons are more than Detour can name",
                                   table.size(), header.params.max_polys),
                       "raise cell_size under [navmesh], or divide the level");
  header.tiles = AppendTable(file, table);
  return FinishFile(file, header);
}

class NavMeshCooker final : public Cooker {
 public:
  StepInfo Info() const override {
    StepInfo info = BakeStepInfo(NavMeshView::kKind);
    info.settings = SpecsOf<SpaceSettings>();
    info.libraries += ", recast " GALLEY_RECAST_VERSION;
    return info;
  }

  Result<Bytes> Cook(CookContext& context) const override {
    GALLEY_ASSIGN(const bake::Scene scene, bake::Scene::Of(context));
    GALLEY_ASSIGN(const bake::NavSettings settings, NavSettingsOf(scene.recipe));
    GALLEY_ASSIGN(const Space space, ChosenSpace(context.GetSettings()));
    const NavGeometry geometry(scene, settings, TurnToDetour(space) * ToSpace(space), context);
    if (context.IsCancelled()) return Cancelled();
    GALLEY_ASSIGN(auto reached, geometry.FindTiles());
    const std::vector places(std::make_move_iterator(reached.begin()),
                             std::make_move_iterator(reached.end()));

    std::vector<Result<Bytes>> tiles(places.size(), Bytes());
    std::atomic<std::size_t> done = 0;
    context.ParallelFor(places.size(), [&](std::size_t i) {
      const bake::NavTileJob job = geometry.JobFor(places[i].first, places[i].second);
      if (!job.corners.empty())
        tiles[i] = context.RunPart("navmesh_tile", Pack(job), [&] { return bake::BuildNavTile(job); });
      context.SetProgress(static_cast<float>(++done) / static_cast<float>(places.size()));
    });
    if (context.IsCancelled()) return Cancelled();
    return WriteNavMesh(tiles,
                        {.params = {{}, settings.TileSize(), settings.TileSize(), 1, 1},
                         .to_detour = ToRows(TurnToDetour(space))},
                        context);
  }
};

class NavMeshExporter final : public Exporter {
 public:
  Result<nlohmann::ordered_json> Describe(const CookedAsset& asset) const override {
    GALLEY_ASSIGN(const NavMeshView navmesh, NavMeshView::Open(asset.bytes));
    int polygons = 0;
    for (std::uint32_t i = 0; i < navmesh.TileCount(); ++i)
      polygons += ByteReader(navmesh.Tile(i)).Read<dtMeshHeader>().polyCount;
    return nlohmann::ordered_json{{"tiles", navmesh.TileCount()}, {"polygons", polygons}};
  }

  /// A tile starts with its header, vertices and polygons.
  Result<Bytes> Export(const CookedAsset& asset, const ExportOptions& options) const override {
    if (options.extension != "obj")
      return Unsupported("a navmesh cannot be exported as ." + options.extension, "use .obj");
    GALLEY_ASSIGN(const NavMeshView navmesh, NavMeshView::Open(asset.bytes));
    Bytes text;
    for (std::uint32_t i = 0; i < navmesh.TileCount(); ++i) {
      ByteReader tile(navmesh.Tile(i));
      const auto header = tile.Read<dtMeshHeader>();
      const std::span<const Point> vertices =
          tile.TakeTable<Point>(static_cast<std::uint32_t>(header.vertCount));
      for (const dtPoly& polygon : tile.TakeTable<dtPoly>(static_cast<std::uint32_t>(header.polyCount))) {
        std::vector<Point> corners;
        for (const std::size_t vertex :
             std::span(polygon.verts).first(std::min<std::size_t>(polygon.vertCount, DT_VERTS_PER_POLYGON))) {
          if (vertex < vertices.size()) corners.push_back(navmesh.FromDetour(vertices[vertex]));
        }
        bake::AppendObjFace(corners, text);
      }
    }
    return text;
  }
};

}  // namespace

Module MakeNavmeshModule() {
  return {.cooker = std::make_shared<NavMeshCooker>(),
          .exporter = std::make_shared<NavMeshExporter>(),
          .look = {0x5fae9a, "M3 17l5-11 8 3 5 9zM8 6l3 11.5M16 9l-5 8.5"},
          .bake = std::make_shared<LevelBakeInfo>(LevelBakeInfo{.table = "navmesh",
                                                                .help = "Bakes a navigation mesh for Detour.",
                                                                .keys = SpecsOf<NavMeshKeys>(),
                                                                .listed_as = LevelBake::kNavMesh,
                                                                .subject = BakeSubject::kNavigation})};
}

}  // namespace galley
