#include <nlohmann/json.hpp>

#include "formats/tile_grid/tile_grid_layout.h"
#include "galley/exporter.h"
#include "galley/module.h"
#include "geometry/engine_space.h"
#include "kinds/bake/scene.h"
#include "steps/json_file.h"

namespace galley {
namespace {

class TileGridCooker final : public Cooker {
 public:
  StepInfo Info() const override {
    StepInfo info = BakeStepInfo(TileGridView::kKind);
    info.settings = SpecsOf<SpaceSettings>();
    return info;
  }

  Result<Bytes> Cook(CookContext& context) const override {
    GALLEY_ASSIGN(const bake::Scene scene, bake::Scene::Of(context));
    GALLEY_ASSIGN(const Space space, ChosenSpace(context.GetSettings()));
    const Affine axes = ToSpace(space);
    std::vector<Box> meshes(scene.meshes.size());
    for (std::size_t i = 0; i < meshes.size(); ++i) {
      for (const mesh::Surface& surface : scene.meshes[i].canonical.surfaces) {
        for (const Float3& position : surface.positions) meshes[i].Include(position);
      }
    }
    const level::BakeRecipe& recipe = scene.recipe;
    std::vector<Box> tiles(recipe.tile_count);
    // A prefab may have nothing to draw, and is still needed where it stands.
    for (std::size_t i = 0; i < recipe.tiles.size(); ++i)
      tiles.at(recipe.tiles[i])
          .Include(Narrow(axes.Point(Widen(recipe.level.actors.at(i).transform.translation))));
    for (const bake::Instance& instance : scene.instances)
      tiles.at(recipe.tiles.at(instance.actor))
          .Include(meshes[instance.mesh].MovedBy(axes * instance.to_level));

    std::vector<Bounds> bounds(tiles.size());
    std::ranges::transform(tiles, bounds.begin(), [](const Box& box) { return Bounds{box.min, box.max}; });
    ByteWriter file;
    tile_grid_layout::Header header;
    file.Write(header);
    header.tiles = AppendTable(file, bounds);
    return FinishFile(file, header);
  }
};

class TileGridExporter final : public Exporter {
 public:
  Result<nlohmann::ordered_json> Describe(const CookedAsset& asset) const override {
    GALLEY_ASSIGN(const TileGridView grid, TileGridView::Open(asset.bytes));
    return nlohmann::ordered_json{{"tiles", grid.TileCount()}};
  }

  Result<Bytes> Export(const CookedAsset& asset, const ExportOptions& options) const override {
    if (options.extension != "json")
      return Unsupported("a tile grid cannot be exported as ." + options.extension, "use .json");
    GALLEY_ASSIGN(const TileGridView grid, TileGridView::Open(asset.bytes));
    nlohmann::ordered_json tiles = nlohmann::ordered_json::array();
    for (std::uint32_t i = 0; i < grid.TileCount() && i < asset.slots.size(); ++i)
      tiles.push_back({{"id", asset.slots[i].ToString()},
                       {"min", AsPrinted(grid.TileBounds(i).min)},
                       {"max", AsPrinted(grid.TileBounds(i).max)}});
    return AsJsonFile({{"tiles", std::move(tiles)}});
  }
};

}  // namespace

Module MakeTileGridModule() {
  return {.cooker = std::make_shared<TileGridCooker>(),
          .exporter = std::make_shared<TileGridExporter>(),
          .look = {0xdc7078, "M4 4h16v16H4zM4 12h16M12 4v16"},
          .bake = std::make_shared<LevelBakeInfo>(
              LevelBakeInfo{.table = "tiles",
                            .help = "Cuts the level into square tiles, which load on demand.",
                            .keys = SpecsOf<level::TileKeys>(),
                            .listed_as = LevelBake::kTileGrid,
                            .subject = BakeSubject::kEverything})};
}

}  // namespace galley
