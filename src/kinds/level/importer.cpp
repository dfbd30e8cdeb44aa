#include "kinds/level/importer.h"

#include <fmt/core.h>

#include <set>

#include "kinds/config/tree.h"
#include "kinds/level/builtin_meshes.h"
#include "kinds/level/level_file.h"
#include "kinds/placements/canonical.h"
#include "steps/other_tools.h"

namespace galley::level {
namespace {

using ActorList = std::vector<const FileActor*>;

/// A bake that a level has, and the level's reference to it.
struct AddedBake {
  std::optional<LevelBake> listed_as;
  Reference reference;
};

// The meshes that a bake reads are not known yet.
constexpr ByteSize kBakeMemory = Mebibytes(256);

Reference SubAsset(std::string_view kind, std::string name, ReferenceUse use = ReferenceUse::kLoaded) {
  return {.kind = Kind(kind), .name = std::move(name), .use = use};
}

/// Returns the actor with the slots of its references, which `references` must have.
CanonicalActor WithSlots(const FileActor& actor, const ReferenceList& references) {
  CanonicalActor canonical = actor.canonical;
  if (actor.body)
    (actor.body->kind.Name() == LevelView::kKind ? canonical.prefab : canonical.mesh) =
        references.SlotOf(*actor.body);
  if (actor.collision) canonical.collision = references.SlotOf(*actor.collision);
  return canonical;
}

Status AddLevel(ImportContext& context, std::string name, const ActorList& actors, const LevelFile& own,
                const std::vector<AddedBake>& bakes) {
  const toml::table none;
  std::vector<const toml::table*> properties = {own.properties != nullptr ? own.properties : &none};
  ReferenceList references;
  for (const AddedBake& bake : bakes) references.Add(bake.reference);
  for (const FileActor* actor : actors) {
    properties.push_back(actor->properties);
    if (actor->collision) references.Add(*actor->collision);
    std::optional<Reference> body = actor->body;
    if (!body) continue;
    // A level that lightmaps this one as a prefab needs the UVs of its meshes.
    body->passes_requests =
        name.empty() && actor->canonical.flags.is_static && actor->canonical.lightmap_scale > 0;
    references.Add(*body);
  }
  for (const toml::table* table : properties) GALLEY_TRY(AddReferencesIn(*table, references));

  CanonicalLevel level{.lights = own.lights};
  for (const FileActor* actor : actors) level.actors.push_back(WithSlots(*actor, references));
  for (const AddedBake& bake : bakes) {
    if (bake.listed_as)
      level.bakes.at(static_cast<std::size_t>(*bake.listed_as)) = references.SlotOf(bake.reference);
  }
  GALLEY_ASSIGN(level.properties, WriteTree(properties, references));
  context.Add({.kind = Kind(LevelView::kKind),
               .name = std::move(name),
               .product = Pack(level),
               .references = references.Take()});
  return {};
}

/// Returns the actor without what cannot affect the bake, so that no other edit makes the bake run.
FileActor AsBaked(const FileActor& actor, const LevelBakeInfo& bake) {
  const CanonicalActor& whole = actor.canonical;
  FileActor baked{.canonical = {.id = whole.id, .transform = whole.transform}, .body = actor.body};
  if (bake.subject == BakeSubject::kSurfaces) {
    baked.canonical.flags.is_visible = whole.flags.is_visible;
    baked.canonical.flags.casts_shadow = whole.flags.casts_shadow;
  }
  if (bake.uses_lighting) baked.canonical.lightmap_scale = whole.lightmap_scale;
  if (baked.body && whole.lightmap_scale > 0) baked.body->request = bake.mesh_request;
  if (actor.collision &&
      (bake.subject == BakeSubject::kColliders || bake.subject == BakeSubject::kNavigation)) {
    baked.collision = actor.collision;
    baked.body.reset();
  }
  for (std::optional<Reference>* reference : {&baked.body, &baked.collision}) {
    if (*reference) (*reference)->use = ReferenceUse::kCookOnly;
  }
  return baked;
}

/// Adds those of the actors that the bake is made from to `recipe`, and adds that as the bake's asset.
/// `references` may have the grid's tiles already.
Reference AddBake(ImportContext& context, const RegisteredBake& bake, BakeRecipe recipe,
                  const ActorList& actors, ReferenceList references = {}) {
  recipe.subject = bake.info->subject;
  for (const FileActor* actor : actors) {
    if (!actor->canonical.flags.IsIn(recipe.subject)) continue;
    const FileActor baked = AsBaked(*actor, *bake.info);
    const std::optional<Reference>& reference = baked.collision ? baked.collision : baked.body;
    if (!reference) continue;
    references.Add(*reference);
    recipe.level.actors.push_back(WithSlots(baked, references));
  }
  context.Add({.kind = bake.kind,
               .name = "baked",
               .product = Pack(recipe),
               .references = references.Take(),
               .cook_memory = kBakeMemory});
  return SubAsset(bake.kind.Name(), "baked");
}

/// Moves each actor that draws anything, and has no light, from `actors` to the tile that its position is in.
Result<Reference> AddTiles(ImportContext& context, const RegisteredBake& grid, BakeRecipe recipe,
                           ActorList& actors) {
  std::map<std::array<int, 2>, ActorList> tiles;
  const auto cell = [size = ReadSettings<TileKeys>(recipe.keys).size](double metres) {
    return static_cast<int>(std::floor(metres / size));
  };
  std::erase_if(actors, [&](const FileActor* actor) {
    if (!actor->body || actor->is_resident || actor->light) return false;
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
  return AddBake(context, grid, std::move(recipe), tiled, std::move(references));
}

/// Adds the asset whose cook says whether the level is behind its scenes. It is apart from the level so that
/// a comment, which may be the mark of a placed value, makes nothing else cook.
void AddSceneCheck(ImportContext& context, const LevelFile& file) {
  ImportedAsset check{
      .kind = Kind(placements::kPlacementsKind),
      .name = std::string(placements::kSceneName),
      .product = Pack(placements::Placements{.level_text = std::string(AsText(context.Source()))})};
  for (const FileScene& scene : file.scenes) check.references.push_back(scene.model);
  context.Add(std::move(check));
}

Status AddAssets(ImportContext& context, const LevelFile& file) {
  ActorList actors;
  std::set<std::string> builtins;
  for (const FileActor& actor : file.actors) {
    actors.push_back(&actor);
    if (actor.body && actor.body->NamesOwnSource()) builtins.insert(actor.body->name);
  }
  AddBuiltinMeshes(std::vector(builtins.begin(), builtins.end()), context);

  if (!file.scenes.empty()) AddSceneCheck(context, file);

  const ActorList all_actors = actors;
  std::vector<AddedBake> bakes;
  for (const auto& [bake, keys] : file.bakes) {
    if (context.Extension() == "prefab")
      return Invalid("a prefab has no bakes of its own", "switch them on in the level that places it");
    BakeRecipe recipe{.keys = keys};
    if (bake->info->uses_lighting)
      std::ranges::copy_if(file.lights, std::back_inserter(recipe.level.lights), &LevelLight::is_baked);
    AddedBake& added = bakes.emplace_back(AddedBake{bake->info->listed_as});
    GALLEY_ASSIGN(added.reference, added.listed_as == LevelBake::kTileGrid
                                       ? AddTiles(context, *bake, std::move(recipe), actors)
                                       : AddBake(context, *bake, std::move(recipe), all_actors));
  }
  return AddLevel(context, "", actors, file, bakes);
}

class LevelImporter final : public Importer {
 public:
  explicit LevelImporter(std::vector<RegisteredBake> bakes) : bakes_(std::move(bakes)) {}

  StepInfo Info() const override {
    // What the bakes declare shapes the import, so a change to any of it must change the key.
    Packer declared;
    for (const auto& [kind, info] : bakes_) {
      declared(kind, info->table, info->uses_lighting, info->mesh_request, info->listed_as, info->subject);
      for (const SettingSpec& key : info->keys)
        declared(key.name, key.type, key.choices, key.min, key.max, key.default_value);
    }
    return {.name = "level_file",
            .version = 5,
            .libraries = fmt::format("bakes {:.8}", Hash::Of(declared.Writer().Take()).ToString()),
            .uses_requests = true};
  }

  bool CanImport(std::string_view extension) const override {
    return extension == "level" || extension == "prefab";
  }

  IncludeTest GetIncludeTest() const override { return SkipUnityFile; }

  bool IsQuick(std::string_view /*extension*/, ByteSize size) const override { return size < kQuickToml; }

  Status Import(ImportContext& context) const override {
    GALLEY_ASSIGN(const toml::table root, ParseToml(AsText(context.Source()), kLevelFileVersion, &context));
    GALLEY_ASSIGN(const LevelFile file, ReadLevelFile(root, bakes_));
    return AddAssets(context, file);
  }

 private:
  std::vector<RegisteredBake> bakes_;
};

}  // namespace

std::shared_ptr<const Importer> MakeImporter(std::span<const Module> modules) {
  return std::make_shared<LevelImporter>(BakesOf(modules));
}

}  // namespace galley::level
