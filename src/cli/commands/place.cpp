#include "kinds/level/place.h"

#include <charconv>
#include <nlohmann/json.hpp>
#include <random>

#include "base/try.h"
#include "cli/catalog.h"
#include "cli/place_scene.h"
#include "kinds/level/builtin_meshes.h"
#include "kinds/level/level_file.h"
#include "pipeline/files/spelling.h"
#include "pipeline/upkeep/edit_source.h"

namespace galley::cli {
namespace {

Result<std::array<double, 3>> ParsePosition(std::string_view text) {
  std::array<double, 3> position{};
  const char* at = text.data();
  const char* end = at + text.size();
  for (std::size_t i = 0; i < position.size(); ++i) {
    while (at != end && (*at == ' ' || *at == '+')) ++at;
    const auto [rest, error] = std::from_chars(at, end, position[i]);
    const bool is_last = i + 1 == position.size();
    if (error != std::errc() || !(std::abs(position[i]) <= 1e6) ||
        (is_last ? rest != end : rest == end || *rest != ','))
      return Invalid("--at takes three numbers of metres, up to a million, as in --at 1.5,0,-2");
    at = is_last ? rest : rest + 1;
  }
  return position;
}

/// A version 4 UUID.
ActorId NewActorId() {
  std::random_device source;
  ActorId id;
  for (std::uint8_t& byte : id.bytes) byte = static_cast<std::uint8_t>(source());
  id.bytes[6] = (id.bytes[6] & 0x0fU) | 0x40U;
  id.bytes[8] = (id.bytes[8] & 0x3fU) | 0x80U;
  return id;
}

bool IsLevelFile(const VirtualPath& path) {
  return path.Extension() == "level" || path.Extension() == "prefab";
}

/// Finds a level by its name, or by a path at which there may be no file yet.
Result<VirtualPath> FindLevel(const Catalog& catalog, const std::string& text) {
  const Result<SourceStatus> source = catalog.FindSource(text);
  const std::optional<VirtualPath> path = source ? source->path : VirtualPath::Parse(Composed(text));
  if (!path || !IsLevelFile(*path))
    return Invalid(text + " is not a .level or .prefab of the project",
                   "give its path from the project's folder");
  GALLEY_TRY(CheckCanEditSource(catalog.GetProject(), *path));
  return *path;
}

bool LeadsTo(const ProjectView& project, const VirtualPath& from, const VirtualPath& to) {
  std::vector<VirtualPath> reached = {from};
  for (std::size_t next = 0; next < reached.size(); ++next) {
    for (const VirtualPath& target : project.TargetsOf(reached[next])) {
      if (IsLevelFile(target) && std::ranges::count(reached, target) == 0) reached.push_back(target);
    }
  }
  return std::ranges::count(reached, to) > 0;
}

Status ChooseBody(const Catalog& catalog, const std::string& text, const VirtualPath& level,
                  level::NewActor& actor) {
  if (text.starts_with(level::kBuiltinMark)) {
    actor.body = text;
    actor.name = text.substr(text.find(':') + 1);
    return level::IsBuiltinMesh(actor.name)
               ? Status()
               : NotFound("there is no mesh " + text, "the built-in ones are cube, sphere and plane");
  }
  GALLEY_ASSIGN(const ManifestAsset asset,
                catalog.FindAsset(text.starts_with("asset:") ? text.substr(text.find(':') + 1) : text));
  actor.is_prefab = asset.kind == LevelView::kKind;
  if (!actor.is_prefab && asset.kind != mesh::kMeshKind)
    return Invalid(std::string(asset.name).append(" is of the kind ").append(asset.kind),
                   "place a mesh or a prefab");
  if (actor.is_prefab &&
      LeadsTo(catalog.GetProject(), VirtualPath::Trusted(std::string(asset.source)), level))
    return Invalid(level.Text() + " would then contain itself", "place another prefab");
  actor.body = "asset:" + asset.id.ToString();
  const std::string_view name = asset.name.substr(asset.name.rfind('/') + 1);
  actor.name = name.substr(0, name.rfind('.'));
  return {};
}

class Place final : public Command {
 public:
  CommandSpec Spec() override {
    return {
        "place",
        "Add one actor, or the objects of a scene, to a level, keeping the rest of the file as it is",
        {{"LEVEL", "A .level or .prefab. It is made if it is not there", &level_, Argument::Need::kRequired},
         {"ASSET",
          "A cooked mesh or prefab, or builtin:cube, builtin:sphere or builtin:plane. "
          "With neither this nor --scene, the level's scenes are placed again",
          &asset_},
         {"--scene", "A .blend, glTF or FBX. Each of its objects becomes an actor, or updates its actor",
          &scene_},
         {"--at", "X,Y,Z in metres, with Y up. Default: 0,0,0", &at_},
         platform_.Spec()}};
  }

  Result<ExitCode> Run(const CommonOptions& common) override {
    level::NewActor actor{NewActorId()};
    if (!asset_.empty() && !scene_.empty()) return Invalid("give an asset or --scene, and not both");
    if (asset_.empty() && !at_.empty())
      return Invalid("--at is for one asset", "move the objects in the scene itself");
    GALLEY_ASSIGN(actor.position, ParsePosition(at_.empty() ? "0,0,0" : at_));
    GALLEY_ASSIGN(Catalog catalog, Catalog::Open(common, platform_));
    GALLEY_ASSIGN(const VirtualPath path, FindLevel(catalog, level_));
    if (asset_.empty()) return PlaceScenes(std::move(catalog), path, scene_, common, platform_);
    if (const Status chosen = ChooseBody(catalog, asset_, path, actor); !chosen)
      return Fail(common, "", chosen.GetError());

    bool level_is_at_fault = false;
    const Status edited = EditSource(catalog.GetProject(), path, [&](std::optional<std::string_view> old) {
      Result<std::string> text = level::WithActor(old.value_or("version = 1\n"), actor, AllModules());
      level_is_at_fault = !text;
      return text;
    });
    if (level_is_at_fault) return Fail(common, path.Text(), edited.GetError());
    GALLEY_TRY(edited);

    if (common.json) {
      PrintJson({{"level", path.Text()},
                 {"actor", actor.id.ToString()},
                 {actor.is_prefab ? "prefab" : "mesh", actor.body}});
    } else {
      PrintLine("placed " + actor.name + " in " + path.Text() + " as " + actor.id.ToString());
    }
    return ExitCode::kDone;
  }

 private:
  std::string level_;
  std::string asset_;
  std::string scene_;
  std::string at_;
  PlatformOption platform_;
};

}  // namespace

std::unique_ptr<Command> MakePlace() {
  return std::make_unique<Place>();
}

}  // namespace galley::cli
