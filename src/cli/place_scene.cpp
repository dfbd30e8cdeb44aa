#include "cli/place_scene.h"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "base/text.h"
#include "base/try.h"
#include "cli/model_scene.h"
#include "kinds/level/place.h"
#include "pipeline/files/spelling.h"
#include "pipeline/registry/naming.h"
#include "pipeline/upkeep/edit_source.h"

namespace galley::cli {
namespace {

constexpr std::string_view kEmptyLevel = "version = 1\n";

/// Returns nothing if there is no such file.
Result<std::optional<std::string>> ReadLevelText(const Inspection& project, const VirtualPath& path) {
  const Result<FileContent> file = project.SourceFolder().Read(project.OnDisk(path));
  if (!file && file.GetError().code != ErrorCode::kNotFound) return file.GetError();
  return file ? std::optional(std::string(AsText(file->bytes))) : std::nullopt;
}

/// Returns a collection's name as a file's, which every system accepts.
std::string FileNameOf(const std::string& collection) {
  constexpr std::size_t kLongest = 100;
  std::string name = Composed(ValidUtf8(collection.substr(0, kLongest)));
  std::ranges::replace_if(
      name,
      [](char c) {
        return static_cast<unsigned char>(c) < ' ' ||
               std::string_view(R"(<>:"/\|?*#)").find(c) != std::string_view::npos;
      },
      '_');
  return name.starts_with('.') ? '_' + name : name;
}

/// A level or a prefab that is to be updated.
struct SceneFile {
  VirtualPath path;
  std::string collection;
  std::string model_text;  ///< How the file refers to the model.
  placements::SceneUpdate update;

  /// True if this file is the prefab of a collection that the scene no longer has any instance of.
  bool is_orphan = false;
};

class ScenePlacer {
 public:
  ScenePlacer(const Inspection& project, ModelScene scene) : project_(project), scene_(std::move(scene)) {}

  /// Writes nothing unless every file can be updated. Returns the file at fault, if one is, through `failed`.
  Result<std::vector<SceneFile>> Place(const VirtualPath& level, VirtualPath& failed) {
    FindPrefabs();
    GALLEY_TRY(NameNewPrefabs());
    if (std::ranges::count(files_, level, &SceneFile::path) == 0)
      files_.push_back({level, "", ModelTextIn(level, "")});
    for (SceneFile& file : files_) {
      failed = file.path;
      GALLEY_ASSIGN(const std::optional<std::string> text, ReadLevelText(project_, file.path));
      GALLEY_TRY(Update(file, text));
    }
    for (const SceneFile& file : files_) {
      const auto id = scene_.bodies.find({placements::BodyKind::kPrefab, file.collection});
      if (id == scene_.bodies.end() || project_.HasSidecarFile(file.path)) continue;
      GALLEY_ASSIGN(id->second, ReserveId(project_, file.path, id->second));
    }
    for (SceneFile& file : files_) {
      failed = file.path;
      const auto edit = [&](std::optional<std::string_view> old) -> Result<std::string> {
        GALLEY_TRY(Update(file, old));
        return std::exchange(file.update.text, {});
      };
      GALLEY_TRY(EditSource(project_, file.path, edit));
    }
    return std::move(files_);
  }

 private:
  std::vector<level::SceneName> ScenesIn(const VirtualPath& path) const {
    const Result<std::optional<std::string>> text = ReadLevelText(project_, path);
    if (!text || !*text || AsciiLower(**text).find(scene_.id.ToString()) == std::string::npos) return {};
    Result<std::vector<level::SceneName>> names = level::ScenesOf(**text, AllModules());
    if (!names) return {};
    std::erase_if(*names, [&](const level::SceneName& name) { return name.placements != scene_.id; });
    return *std::move(names);
  }

  std::string ModelTextIn(const VirtualPath& path, const std::string& collection) const {
    for (const level::SceneName& name : ScenesIn(path)) {
      if (name.collection == collection) return name.model_text;
    }
    return "asset:" + scene_.id.ToString();
  }

  /// A prefab is known by its table of [[scenes]], wherever it has been moved to.
  void FindPrefabs() {
    for (const SourceStatus& source : project_.Sources()) {
      if (source.path.Extension() != "prefab") continue;
      for (const level::SceneName& name : ScenesIn(source.path)) {
        if (name.collection.empty()) continue;
        const bool is_placed = std::ranges::count(scene_.placements.collections, name.collection,
                                                  &placements::Collection::name) > 0;
        files_.push_back({source.path, name.collection, name.model_text, {}, !is_placed});
        scene_.bodies.try_emplace(
            {placements::BodyKind::kPrefab, name.collection},
            project_.HasSidecarFile(source.path) && !source.id.IsNil() ? source.id : FreeId(name.collection));
      }
    }
  }

  /// Two people who place the same scene give its prefabs the same ids.
  AssetId FreeId(const std::string& collection) const {
    AssetId id = scene_.id;
    do id = DeriveSubAssetId(id, Kind(LevelView::kKind), collection);
    while (project_.FindSource(id));
    return id;
  }

  /// They go beside the model, so that every level which places it shares them.
  Status NameNewPrefabs() {
    const std::string& model = scene_.path.Text();
    std::set<std::string> taken;
    for (const SceneFile& file : files_) taken.insert(AsciiLower(file.path.Text()));
    for (const placements::Collection& collection : scene_.placements.collections) {
      const placements::Body body{placements::BodyKind::kPrefab, collection.name};
      if (collection.name.empty() || scene_.bodies.contains(body)) continue;
      const std::string stem =
          fmt::format("{}_prefabs/{}", model.substr(0, model.rfind('.')), FileNameOf(collection.name));
      std::string path = stem + ".prefab";
      for (int ordinal = 2; !taken.insert(AsciiLower(path)).second || IsOthers(path); ++ordinal)
        path = fmt::format("{}.{}.prefab", stem, ordinal);
      GALLEY_TRY(CheckCanEditSource(project_, VirtualPath::Trusted(path)));
      files_.push_back({VirtualPath::Trusted(path), collection.name, "asset:" + scene_.id.ToString()});
      const std::optional<SourceStatus> broken = project_.FindSource(files_.back().path);
      scene_.bodies.emplace(body, broken ? broken->id : FreeId(collection.name));
    }
    return {};
  }

  /// True if the file is there and is not this model's. One of its own that cannot be read gives an error
  /// later.
  bool IsOthers(const std::string& path) const {
    const Result<std::optional<std::string>> text = ReadLevelText(project_, VirtualPath::Trusted(path));
    return text && *text && (**text).find(scene_.id.ToString()) == std::string::npos;
  }

  Status Update(SceneFile& file, std::optional<std::string_view> text) const {
    const placements::PlacedScene placed{
        file.model_text, scene_.path.Text(), file.collection, scene_.placements.ObjectsOf(file.collection),
        [&](const placements::Body& body) { return "asset:" + scene_.bodies.at(body).ToString(); }};
    GALLEY_ASSIGN(file.update, level::WithScene(text.value_or(kEmptyLevel), placed, AllModules()));
    return {};
  }

  const Inspection& project_;
  ModelScene scene_;
  std::vector<SceneFile> files_;  ///< The prefabs come before the level, which refers to them.
};

void PrintUpdate(const SceneFile& file) {
  const placements::SceneUpdate& update = file.update;
  const std::string& path = file.path.Text();
  PrintLine(update.IsBehind() ? fmt::format("{}: {} added, {} changed, {} removed", path,
                                            Counted(update.added.size(), "actor"), update.changed.size(),
                                            update.removed.size())
                              : path + ": up to date");
  if (!update.overridden.empty())
    PrintLine("  kept as set by hand, though the scene differs: " + placements::SomeNames(update.overridden));
  if (!update.left_as_markers.empty())
    PrintLine("  gone from the scene, and kept for what was added by hand: " +
              placements::SomeNames(update.left_as_markers));
  if (file.is_orphan)
    PrintLine(
        fmt::format("  the scene no longer places the collection \"{}\", so nothing in this prefab is placed "
                    "either. If it was renamed, move your edits to its new prefab",
                    file.collection));
}

Json ReportOf(const SceneFile& file, const VirtualPath& model) {
  return {{"path", file.path.Text()},
          {"model", model.Text()},
          {"added", file.update.added},
          {"changed", file.update.changed},
          {"removed", file.update.removed},
          {"overridden", file.update.overridden},
          {"left_as_markers", file.update.left_as_markers},
          {"is_orphan", file.is_orphan}};
}

Result<std::vector<VirtualPath>> ModelsOf(const Catalog& catalog, const VirtualPath& level) {
  GALLEY_ASSIGN(const std::optional<std::string> text, ReadLevelText(catalog.GetProject(), level));
  GALLEY_ASSIGN(const std::vector<level::SceneName> names, level::ScenesOf(text.value_or(""), AllModules()));
  if (names.empty())
    return Invalid("has no scene to place again", "name an asset to place, or a model with --scene");
  const std::vector<SourceStatus> sources = catalog.GetProject().Sources();
  std::vector<VirtualPath> models;
  for (const level::SceneName& name : names) {
    // The model may never have cooked in this checkout, so the manifest cannot be asked.
    const auto model = std::ranges::find_if(sources, [&](const SourceStatus& source) {
      return DeriveSubAssetId(source.id, Kind(placements::kPlacementsKind), placements::kSceneName) ==
             name.placements;
    });
    if (model == sources.end())
      return NotFound("the model of its scene, " + name.model_text + ", is not in the project",
                      "restore its file and sidecar");
    models.push_back(model->path);
  }
  return models;
}

}  // namespace

Result<ExitCode> PlaceScenes(Catalog catalog, const VirtualPath& level, const std::string& model,
                             const CommonOptions& common, const PlatformOption& platform) {
  const Result<SourceStatus> named = catalog.FindSource(model);
  if (!model.empty() && !named) {
    if (!catalog.GetProject().SizeOfFile(VirtualPath::Parse(Composed(model)).value_or(VirtualPath())))
      return Fail(common, "", named.GetError());
    return Fail(common, model,
                Invalid("is not cooked, so it cannot be placed",
                        "a .blend that has an export of its name beside it needs cook_beside_export = true"));
  }
  const Result<std::vector<VirtualPath>> models =
      model.empty() ? ModelsOf(catalog, level) : std::vector{named->path};
  if (!models) return Fail(common, level.Text(), models.GetError());

  std::optional<Catalog> current(std::move(catalog));
  Json files = Json::array();
  std::vector<Diagnostic> diagnostics;
  for (const VirtualPath& path : *models) {
    Result<ModelScene> scene = CookScene(path, common, platform, current);
    if (!scene) return Fail(common, path.Text(), scene.GetError());
    for (const Diagnostic& diagnostic : scene->diagnostics)
      PrintDiagnostic(diagnostics.emplace_back(diagnostic));
    if (!common.json && !scene->chosen_form.empty())
      PrintLine(fmt::format(R"({}: its sidecar now sets meshes = "{}")", path.Text(), scene->chosen_form));
    VirtualPath failed = level;
    const Result<std::vector<SceneFile>> placed =
        ScenePlacer(current.value().GetProject(), *std::move(scene)).Place(level, failed);
    if (!placed) return Fail(common, failed.Text(), placed.GetError());
    for (const SceneFile& file : *placed) {
      files.push_back(ReportOf(file, path));
      if (!common.json) PrintUpdate(file);
    }
  }
  if (common.json)
    PrintJson({{"level", level.Text()}, {"files", std::move(files)}, {"diagnostics", ToJson(diagnostics)}});
  return ExitCode::kDone;
}

}  // namespace galley::cli
