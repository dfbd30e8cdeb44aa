#include <vector>

#include "fuzz/targets/checks.h"
#include "fuzz/targets/walks.h"
#include "galley/bake_views.h"

namespace galley::fuzz {
namespace {

void WalkValues(ConfigValue root, std::size_t size) {
  std::vector<ConfigValue> pending = {root};
  for (std::size_t seen = 0; !pending.empty(); ++seen) {
    Require(seen <= size, "a config is a tree");
    const ConfigValue value = pending.back();
    pending.pop_back();
    (void)value.Bool(), (void)value.Integer(), (void)value.Number(), (void)value.ReferenceSlot();
    Touch(value.Text().value_or(""));
    Require(!value[value.Count()], "there is nothing past the last item");
    for (std::uint32_t i = 0; i < value.Count(); ++i) {
      pending.push_back(value[i]);
      (void)value[value[i].Key()];
    }
  }
}

}  // namespace

bool WalkConfig(ByteSpan bytes) {
  const Result<ConfigView> config = ConfigView::Open(bytes);
  if (config) WalkValues(config->Root(), bytes.size());
  return static_cast<bool>(config);
}

bool WalkLevel(ByteSpan bytes) {
  const Result<LevelView> level = LevelView::Open(bytes);
  if (!level) return false;
  Require(level->GetSpace().IsValid(), "a space is valid");
  WalkValues(level->Properties(), bytes.size());
  for (std::uint32_t i = 0; i < level->ActorCount(); ++i) {
    const Actor actor = level->ActorAt(i);
    Touch(actor.name);
    if (actor.light) RequireBelow(*actor.light, level->LightCount());
    WalkValues(actor.properties, bytes.size());
    (void)level->FindActor(actor.id);
  }
  for (std::uint32_t i = 0; i < level->LightCount(); ++i)
    Require(level->LightAt(i).type <= LightType::kArea, "a light's type is known");
  for (const LevelBake bake :
       {LevelBake::kNavMesh, LevelBake::kBvh, LevelBake::kLightmap, LevelBake::kTileGrid})
    (void)level->BakeSlot(bake);
  return true;
}

bool WalkNavMesh(ByteSpan bytes) {
  const Result<NavMeshView> navmesh = NavMeshView::Open(bytes);
  if (!navmesh) return false;
  (void)navmesh->FromDetour(navmesh->ToDetour(navmesh->Params().origin));
  for (std::uint32_t i = 0; i < navmesh->TileCount(); ++i) Touch(navmesh->Tile(i));
  return true;
}

bool WalkBvh(ByteSpan bytes) {
  const Result<BvhView> bvh = BvhView::Open(bytes);
  if (!bvh) return false;
  const Bounds bounds = bvh->GetBounds();
  for (const Ray& ray : {Ray{{0.1F, 5, 0.2F}, {0, -1, 0}}, Ray{{-9, 0.1F, 2.5F}, {1, 0, 0}},
                         Ray{bounds.min, bounds.max}, Ray{}})
    (void)bvh->Raycast(ray);
  for (const Bounds& box : {bounds, Bounds{{-1, -1, -1}, {1, 1, 1}}}) {
    std::size_t left = 4096;
    bvh->Overlap(box, [&](const LevelTriangle&) { return --left > 0; });
  }
  return true;
}

bool WalkLightmap(ByteSpan bytes) {
  const Result<LightmapView> lightmap = LightmapView::Open(bytes);
  if (!lightmap) return false;
  WalkMips(lightmap->Texture());
  for (std::uint32_t i = 0; i < lightmap->RegionCount(); ++i) {
    RequireBelow(lightmap->Region(i).layer, lightmap->Texture().SliceCount());
    (void)lightmap->FindRegion(lightmap->Region(i).instance);
  }
  return true;
}

bool WalkTileGrid(ByteSpan bytes) {
  const Result<TileGridView> grid = TileGridView::Open(bytes);
  for (std::uint32_t i = 0; grid && i < grid->TileCount(); ++i) (void)grid->TileBounds(i);
  return static_cast<bool>(grid);
}

}  // namespace galley::fuzz
