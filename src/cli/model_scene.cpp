#include "cli/model_scene.h"

#include <thread>

#include "base/try.h"
#include "cli/partial_cook.h"
#include "pipeline/upkeep/edit_source.h"

namespace galley::cli {
namespace {

constexpr std::string_view kFormsSetting = "meshes";

/// True if the project would lose something that it uses, were the model only its distinct meshes.
bool NeedsMergedMesh(const Inspection& project, const SourceStatus& model) {
  if (project.ChosenFor(model.path).Get<bool>("split") == true) return true;
  std::set<AssetId> merged;
  for (const AssetRecord& asset : project.RecordOf(model.path).live.assets) {
    if (asset.kind.Name() == placements::kPlacementsKind) return false;
    if (asset.kind.Name() != kMaterialKind && asset.kind.Name() != "texture") merged.insert(asset.id);
  }
  bool is_used = false;
  project.ForEachAsset([&](const ManifestAsset& asset) {
    for (const AssetId target : asset.dependencies)
      is_used = is_used || (asset.source != model.path.Text() && merged.contains(target));
  });
  return is_used;
}

/// Returns the value that it gives the setting, or nothing if that suits already.
Result<std::string> AskForDistinctMeshes(const Inspection& project, const VirtualPath& path) {
  const std::optional<SourceStatus> model = project.FindSource(path);
  const Registered<Importer>* importer = project.Steps().ImporterFor(path, *project.Config());
  if (!model || importer == nullptr ||
      std::ranges::count(importer->info.settings, kFormsSetting, &SettingSpec::name) == 0)
    return Invalid("is not a model", "name a .blend, glTF or FBX file");
  const Settings settings = project.ChosenFor(path);
  // A working file is skipped once an export of it is saved beside it, which would break the level.
  if (const std::optional<Exports> exports = importer->step->GetExports();
      exports && !settings.Get<bool>(exports->setting))
    GALLEY_TRY(SetInSidecar(project, path, exports->setting, "true"));
  const std::optional<std::string> chosen = settings.Get<std::string>(kFormsSetting);
  if (chosen && chosen != "merged") return std::string();
  const std::string form = NeedsMergedMesh(project, *model) ? "both" : "distinct";
  GALLEY_TRY(SetInSidecar(project, path, kFormsSetting, '"' + form + '"'));
  return form;
}

/// Returns once the model is as its files say, whether this process cooks it or a `galley watch` does.
Status CookModel(const VirtualPath& path, Effort effort, const CommonOptions& common,
                 const PlatformOption& platform, std::optional<Catalog>& catalog) {
  constexpr std::chrono::milliseconds kPause(200);
  GALLEY_ASSIGN(const auto team, remote::JoinTeam(catalog.value().GetProject().Root(), {}));
  const CoordinatorOptions options = OptionsOf(catalog.value().GetProject(), common);
  for (int attempt = 0;; ++attempt) {
    const Result<PartialCook> cook = CookSome(options, std::vector{path.Text()}, effort, {.remote = team});
    if (!cook && (cook.GetError().code != ErrorCode::kBusy || effort == Effort::kEveryStep))
      return cook.GetError();
    GALLEY_ASSIGN(Catalog fresh, Catalog::Open(common, platform));
    const std::optional<SourceStatus> model = catalog.emplace(std::move(fresh)).GetProject().FindSource(path);
    if (cook || !model || !model->is_stale) return {};
    if (WasInterrupted()) return Error{ErrorCode::kCancelled, "interrupted"};
    if (attempt == 10) PrintErrorLine("waiting for another galley to cook " + path.Text());
    std::this_thread::sleep_for(kPause);
  }
}

Status ReadScene(const Inspection& project, ModelScene& scene) {
  const std::optional<SourceSnapshot> model = project.ReadSource(scene.path);
  if (!model) return NotFound("is no longer there");
  scene.diagnostics = WithoutNotes(model->record.diagnostics);
  const auto error = std::ranges::find(scene.diagnostics, Severity::kError, &Diagnostic::severity);
  if (error != scene.diagnostics.end()) return Invalid(error->message, error->help);
  std::optional<Hash> product;
  for (const AssetRecord& asset : model->record.live.assets) {
    const auto body =
        std::ranges::find(placements::kBodyKeys, asset.kind.Name()) - placements::kBodyKeys.begin();
    if (body < std::ssize(placements::kBodyKeys))
      scene.bodies[{static_cast<placements::BodyKind>(body), asset.origin}] = asset.id;
    if (asset.kind.Name() != placements::kPlacementsKind || asset.origin.empty()) continue;
    scene.id = asset.id;
    product = asset.product;
  }
  if (!product)
    return Invalid("has no objects to place",
                   "check that it has meshes, and that no setting for this platform merges them");
  GALLEY_ASSIGN(const Bytes bytes, project.ReadStoredProduct(*product));
  std::optional<placements::Placements> placements = Unpack<placements::Placements>(bytes);
  if (!placements) return NotFound("its import is damaged", "run `galley reimport` on it");
  scene.placements = *std::move(placements);
  return {};
}

}  // namespace

Result<ModelScene> CookScene(const VirtualPath& model, const CommonOptions& common,
                             const PlatformOption& platform, std::optional<Catalog>& catalog) {
  ModelScene scene{model};
  GALLEY_ASSIGN(scene.chosen_form, AskForDistinctMeshes(catalog.value().GetProject(), model));
  GALLEY_TRY(CookModel(model, Effort::kAsNeeded, common, platform, catalog));
  Status read = ReadScene(catalog.value().GetProject(), scene);
  // A result that came from a shared cache, or that `gc` has thinned, leaves no product here.
  if (!read && read.GetError().code == ErrorCode::kNotFound) {
    GALLEY_TRY(CookModel(model, Effort::kEveryStep, common, platform, catalog));
    read = ReadScene(catalog.value().GetProject(), scene);
  }
  GALLEY_TRY(read);
  return scene;
}

}  // namespace galley::cli
