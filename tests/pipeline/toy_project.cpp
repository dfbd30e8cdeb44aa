#include "pipeline/toy_project.h"

#include <fstream>
#include <sstream>

#include "pipeline/publish/manifest_file.h"
#include "pipeline/query/inspection.h"
#include "pipeline/upkeep/new_id.h"

namespace galley::test {

namespace fs = std::filesystem;
using namespace std::chrono_literals;

std::string TextOrNothing(const fs::path& file) {
  std::ostringstream text;
  text << std::ifstream(file, std::ios::binary).rdbuf();
  return text.str();
}

ToyProject::ToyProject(const Files& files)
    : options{.project = folder.Path().string(), .threads = 3, .worker = GALLEY_TOY_WORKER} {
  for (const auto& [path, text] : files) Write(path, text);
}

void ToyProject::Move(std::string_view from, std::string_view to) const {
  fs::create_directories((folder / to).parent_path());
  fs::rename(folder / from, folder / to);
}

std::unique_ptr<ImportCoordinator> ToyProject::Open() {
  auto coordinator = Ok(OpenCoordinatorWith(options, internals));
  RegisterToys(*coordinator, bench);
  return coordinator;
}

CookResults ToyProject::Cook() {
  const auto coordinator = Open();
  const BatchId batch = Ok(coordinator->Scan());
  TickUntil(*coordinator, [&] { return coordinator->GetBatch(batch).finished; });
  TickUntilIdle(*coordinator);
  Ok(coordinator->Close());

  CookResults results{bench.TakeImports(), bench.TakeCooks(), {}, coordinator->GetRegistry().Counts()};
  std::sort(results.imports.begin(), results.imports.end());
  std::sort(results.cooks.begin(), results.cooks.end());
  for (const Diagnostic& each : coordinator->GetRegistry().Diagnostics()) {
    const std::string line = each.line > 0 ? ':' + std::to_string(each.line) : "";
    results.diagnostics.push_back(each.path + line + ": " + each.message);
  }
  return results;
}

void ToyProject::NewId(const std::string& source) {
  const Inspection inspection =
      Ok(InspectProject(DiskPath(options.project), options.platform, [&](StepTable& steps) {
        AddToys(steps, bench);
        return Status();
      }));
  Ok(GiveFreshId(inspection, VirtualPath::Trusted(source)));
}

std::map<std::string, PublishedAsset> ToyProject::Published() const {
  const fs::path game_data = folder / "GameData/desktop";
  std::map<std::string, PublishedAsset> assets;
  if (!fs::exists(game_data / kManifestFile)) return assets;
  const MountedManifest manifest = Ok(OpenManifest(*MountFolder(DiskPath(game_data.string()))));
  manifest.view.ForEach([&](const ManifestAsset& asset) {
    PublishedAsset& published = assets[std::string(asset.name)];
    published = {asset.id, TextOrNothing(game_data / asset.output.ToString()), {}, asset.source_fingerprint};
    for (const AssetId id : asset.dependencies)
      published.dependencies.emplace_back(manifest.view.Find(id).value().name);
  });
  return assets;
}

Files ToyProject::Tree(std::string_view subfolder) const {
  Files files;
  for (auto entry = fs::recursive_directory_iterator(folder / subfolder); entry != fs::end(entry); ++entry) {
    const fs::path name = entry->path().filename();
    if (name == ".galley" || name == "GameData") entry.disable_recursion_pending();
    if (entry->is_regular_file())
      files[entry->path().lexically_relative(folder.Path()).string()] = TextOrNothing(entry->path());
  }
  return files;
}

Files ToyProject::CleanCook() const {
  ToyProject clean(Tree());
  clean.bench.paint_version = bench.paint_version;
  clean.Cook();
  return clean.Tree("GameData");
}

void TickUntil(ImportCoordinator& coordinator, const std::function<bool()>& done) {
  const auto deadline = std::chrono::steady_clock::now() + 60s;
  while (!done()) {
    if (std::chrono::steady_clock::now() > deadline) throw std::runtime_error("the pipeline is stuck");
    coordinator.WaitForTick(2ms);
    coordinator.Tick(64);
  }
  coordinator.Tick(0);
}

void TickUntilIdle(ImportCoordinator& coordinator) {
  TickUntil(coordinator, [&] { return coordinator.GetProgress().IsIdle(); });
}

}  // namespace galley::test
