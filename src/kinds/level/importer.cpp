#include "kinds/level/importer.h"

#include <fmt/core.h>

#include <set>

#include "galley/bake_views.h"
#include "kinds/config/tree.h"
#include "kinds/level/builtin_meshes.h"
#include "kinds/level/level_file.h"
#include "kinds/mesh/unwrap/lightmap_uvs.h"
#include "steps/other_tools.h"

namespace galley::level {
namespace {

using ActorList = std::vector<const FileActor*>;

/// In the order of LevelBake.
constexpr std::array kBakeKinds = {NavMeshView::kKind, BvhView::kKind, LightmapView::kKind,
                                   TileGridView::kKind};

// The meshes that a bake reads are not known yet.
constexpr ByteSize kBakeMemory = Mebibytes(256);

Reference SubAsset(std::string_view kind, std::string name, ReferenceUse use = ReferenceUse::kLoaded) {
  return {.kind = Kind(kind), .name = std::move(name), .use = use};
}

CanonicalActor WithSlot(const FileActor& actor, const std::optional<Reference>& body,
                        const ReferenceList& references) {
  CanonicalActor canonical = actor.canonical;
  if (body)
    (body->kind.Name() == LevelView::kKind ? canonical.prefab : canonical.mesh) = references.SlotOf(*body);
  return canonical;
}

/// `bakes` refers to those that the level has.
Status AddLevel(ImportContext& context, std::string name, const ActorList& actors, const LevelFile& own,
                const std::map<std::size_t, Reference>& bakes) {
  const toml::table none;
  std::vector<const toml::table*> properties = {own.properties != nullptr ? own.properties : &none};
  ReferenceList references;
  for (const auto& [bake, reference] : bakes) references.Add(reference);
  for (const FileActor* actor : actors) {
    properties.push_back(actor->properties);
    std::optional<Reference> body = actor->body;
    if (!body) continue;
    // A level that lightmaps this one as a prefab needs the UVs of its meshes.
    body->passes_requests = name.empty() && actor->canonical.is_static && actor->canonical.lightmap_scale > 0;
    references.Add(*body);
  }
  for (const toml::table* table : properties) GALLEY_TRY(AddReferencesIn(*table, references));

  CanonicalLevel level{.lights = own.lights};
  for (const FileActor* actor : actors) level.actors.push_back(WithSlot(*actor, actor->body, references));
  for (const auto& [bake, reference] : bakes) level.bakes[bake] = references.SlotOf(reference);
  GALLEY_ASSIGN(level.properties, WriteTree(properties, references));
  context.Add({.kind = Kind(LevelView::kKind),
               .name = std::move(name),
               .product = Pack(level),
               .references = references.Take()});
  return {};
}

/// `recipe` gets the actors. `references` may have the grid's tiles already.
Reference AddBake(ImportContext& context, LevelBake bake, BakeRecipe recipe, const ActorList& actors,
                  ReferenceList references = {}) {
  for (const FileActor* actor : actors) {
    Reference body = actor->body.value_or(Reference());
    body.use = ReferenceUse::kCookOnly;
    if (bake == LevelBake::kLightmap && actor->canonical.lightmap_scale > 0)
      body.request.Set(mesh::kLightmapUvs, true);
    references.Add(body);
    CanonicalActor& added = recipe.level.actors.emplace_back(WithSlot(*actor, body, references));
    added.name.clear();
    if (bake != LevelBake::kLightmap) added.lightmap_scale = 1;
  }
  const std::string_view kind = kBakeKinds[static_cast<std::size_t>(bake)];
  context.Add({.kind = Kind(kind),
               .name = "baked",
               .product = Pack(recipe),
               .references = references.Take(),
               .cook_memory = kBakeMemory});
  return SubAsset(kind, "baked");
}

/// Moves each actor that draws anything from `actors` to the tile that its position is in.
Result<Reference> AddTiles(ImportContext& context, const Settings& settings, ActorList& actors) {
  BakeRecipe recipe{.settings = settings};
  std::map<std::array<int, 2>, ActorList> tiles;
  const auto cell = [size = recipe.Number("size")](double metres) {
    return static_cast<int>(std::floor(metres / size));
  };
  std::erase_if(actors, [&](const FileActor* actor) {
    if (!actor->body || actor->is_resident) return false;
    const Float3& position = actor->canonical.transform.translation;
    tiles[{cell(position[0]), cell(position[2])}].push_back(actor);
    return true;
  });
  ReferenceList references;
  ActorList tiled;
  for (const auto& [place, members] : tiles) {
    const std::string name = fmt::format("tile_{}_{}", place[0], place[1]);
    GALLEY_TRY(AddLevel(context, name, members, {}, {}));
    references.Add(SubAsset(LevelView::kKind, name, ReferenceUse::kOnDemand));
    tiled.insert(tiled.end(), members.begin(), members.end());
    recipe.tiles.resize(tiled.size(), recipe.tile_count++);
  }
  return AddBake(context, LevelBake::kTileGrid, std::move(recipe), tiled, std::move(references));
}

Status AddAssets(ImportContext& context, const LevelFile& file) {
  ActorList actors;
  ActorList baked;
  std::set<std::string> builtins;
  for (const FileActor& actor : file.actors) {
    actors.push_back(&actor);
    if (actor.body && actor.canonical.is_static) baked.push_back(&actor);
    if (actor.body && actor.body->NamesOwnSource()) builtins.insert(actor.body->name);
  }
  AddBuiltinMeshes(std::vector(builtins.begin(), builtins.end()), context);

  std::map<std::size_t, Reference> bakes;
  for (std::size_t index = 0; index < file.bakes.size(); ++index) {
    const auto bake = static_cast<LevelBake>(index);
    const std::optional<Settings>& settings = file.bakes[index];
    if (!settings) continue;
    if (context.Extension() == "prefab")
      return Invalid("a prefab has no bakes of its own", "switch them on in the level that places it");
    BakeRecipe recipe{.settings = *settings};
    if (bake == LevelBake::kLightmap)
      std::ranges::copy_if(file.lights, std::back_inserter(recipe.level.lights), &LevelLight::is_baked);
    GALLEY_ASSIGN(bakes[index], bake == LevelBake::kTileGrid
                                    ? AddTiles(context, *settings, actors)
                                    : AddBake(context, bake, std::move(recipe), baked));
  }
  return AddLevel(context, "", actors, file, bakes);
}

class LevelImporter final : public Importer {
 public:
  StepInfo Info() const override { return {.name = "level_file", .version = 1, .uses_requests = true}; }
  bool CanImport(std::string_view extension) const override {
    return extension == "level" || extension == "prefab";
  }

  IncludeTest GetIncludeTest() const override { return SkipUnityFile; }

  bool IsQuick(std::string_view /*extension*/, ByteSize size) const override { return size < kQuickToml; }

  Status Import(ImportContext& context) const override {
    GALLEY_ASSIGN(const toml::table root, ParseToml(AsText(context.Source()), kLevelFileVersion, &context));
    GALLEY_ASSIGN(const LevelFile file, ReadLevelFile(root));
    return AddAssets(context, file);
  }
};

}  // namespace

std::unique_ptr<Importer> MakeImporter() {
  return std::make_unique<LevelImporter>();
}

}  // namespace galley::level
