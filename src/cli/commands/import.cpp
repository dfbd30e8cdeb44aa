#include <algorithm>
#include <map>
#include <nlohmann/json.hpp>
#include <set>

#include "base/text.h"
#include "base/try.h"
#include "cli/partial_cook.h"
#include "pipeline/config/sidecar.h"
#include "pipeline/files/spelling.h"
#include "pipeline/new_source.h"
#include "pipeline/upkeep/added_files.h"
#include "pipeline/upkeep/outside_files.h"
#include "pipeline/upkeep/zip_archive.h"
#include "platform/scratch_folder.h"

namespace galley::cli {
namespace {

struct Shipment {
  std::vector<VirtualPath> files;
  std::vector<VirtualPath> sidecars;
  std::vector<std::string> sources;  ///< The files that are sources, and not side files.
};

bool IsOnlyIncluded(const ProjectView& project, const VirtualPath& path, ByteSpan content) {
  const IncludeTest test = project.Steps().ImporterFor(path, *project.Config())->step->GetIncludeTest();
  return test != nullptr &&
         test(path.Name(), content, project.Config()->SettingsFor(path, project.GetPlatform()));
}

/// Finds the sidecars of outside files, in any letter case, as a scan of a project would.
class OutsideSidecars {
 public:
  /// Other engines have .meta files too, which are left behind.
  std::optional<Bytes> Of(const DiskPath& file) {
    const auto& names = SidecarsIn(file.Parent());
    for (const std::string_view suffix : {kSpareSidecarSuffix, kSidecarSuffix}) {
      const std::string exact = std::string(file.Name()).append(suffix);
      const auto other = names.find(Folded(exact));
      Result<FileContent> sidecar = ReadFile(file.Parent() / exact);
      if (!sidecar && other != names.end()) sidecar = ReadFile(file.Parent() / other->second);
      if (sidecar && !ParseSidecar(AsText(sidecar->bytes)).choices.error) return std::move(sidecar->bytes);
    }
    return std::nullopt;
  }

 private:
  /// Returns the sidecars of a folder that are not another file's, by their folded names.
  const std::map<std::string, std::string>& SidecarsIn(const DiskPath& folder) {
    const auto [known, is_new] = by_folder_.try_emplace(folder.Text());
    if (!is_new) return known->second;
    const auto listing = ListFolder(folder);
    std::set<std::string_view> names;
    for (std::size_t i = 0; listing && i < (*listing)->Count(); ++i) names.insert((*listing)->Name(i));
    for (const std::string_view name : names) {
      const std::string_view stem = name.substr(0, name.size() - SidecarSuffixOf(name).size());
      if (stem != name && (!names.contains(stem) || !name.ends_with(kSidecarSuffix)))
        known->second.emplace(Folded(name), name);
    }
    return known->second;
  }

  std::map<std::string, std::map<std::string, std::string>> by_folder_;
};

/// Sidecars come with their sources. Another project's galley.toml never comes, since it can run commands.
Result<std::vector<OutsideFile>> FilesOfArchive(const ProjectView& project, const DiskPath& archive,
                                                const DiskPath& scratch, const VirtualPath& folder) {
  GALLEY_ASSIGN(std::vector<OutsideFile> files, UnpackZip(archive, scratch, project.Config()->zip_limit));
  std::erase_if(files, [](const OutsideFile& file) {
    return IsSidecar(file.place) || AsciiLower(file.place.Name()) == kConfigFile;
  });
  if (std::ranges::none_of(files, [&](const OutsideFile& file) {
        return static_cast<bool>(project.CheckCanBeSource(folder.Child(file.place.Text())));
      }))
    return Unsupported("holds no file that an importer takes", "if it holds another archive, unzip it first");
  return files;
}

class Import final : public Command {
 public:
  CommandSpec Spec() override {
    return {"import",
            "Copy outside files, and what they refer to, into the project",
            {{"FILE", "The files to import. A .zip stands for all that is in it", &files_,
              Argument::Need::kRequired},
             {"--to", "The folder of the project to put them in. Default: its top", &to_},
             platform_.Spec()}};
  }

  Result<ExitCode> Run(const CommonOptions& common) override {
    GALLEY_ASSIGN(const Catalog catalog, Catalog::Open(common, platform_));
    const std::optional<VirtualPath> folder = VirtualPath::Parse(Composed(to_));
    if (!folder)
      return Invalid("--to " + to_ + " is outside the project", "give a path from the project's folder");

    Shipment shipment;
    const Result<PartialCook> cook = Bring(catalog.GetProject(), *folder, common, shipment);
    if (!cook) return Fail(common, "", cook.GetError());
    const bool failed = cook->Count(ImportOutcome::kFailed) > 0;
    for (const Diagnostic& diagnostic : cook->Diagnostics()) PrintDiagnostic(diagnostic);
    if (failed) PrintErrorLine("Nothing was imported.");

    Json imported = Json::array();
    for (const VirtualPath& path : failed ? std::vector<VirtualPath>() : shipment.files) {
      imported.push_back(path.Text());
      if (!common.json) PrintLine("imported " + path.Text());
    }
    if (common.json) PrintJson({{"imported", imported}, {"diagnostics", ToJson(cook->Diagnostics())}});
    return failed ? ExitCode::kFailed : ExitCode::kDone;
  }

 private:
  /// The files are cooked in a scratch project first, so that a bad one never shows up in the real one.
  Result<PartialCook> Bring(const ProjectView& project, const VirtualPath& folder,
                            const CommonOptions& common, Shipment& shipment) const {
    GALLEY_ASSIGN(const auto scratch, ScratchFolder::Make());
    const std::unique_ptr<Mount> staging = MountFolder(scratch->Path());
    for (const std::string& file : files_) {
      if (const Status staged = Stage(project, DiskPath(file), folder, *staging, shipment); !staged)
        return Within(file, staged.GetError());
    }
    const VirtualPath config = VirtualPath().Child(kConfigFile);
    if (const Result<FileContent> file = project.SourceFolder().Read(config))
      GALLEY_TRY(WriteNewFile(*staging, config, file->bytes));
    // A command needs the real project, where its scripts are.
    const bool runs_command = std::ranges::any_of(shipment.sources, [&](const std::string& source) {
      return project.Steps().ImporterFor(VirtualPath::Trusted(source), *project.Config())->is_command;
    });
    GALLEY_ASSIGN(PartialCook trial, runs_command ? PartialCook()
                                                  : CookSome({.project = scratch->Path().Text(),
                                                              .quality = Quality::kFast,
                                                              .threads = common.jobs,
                                                              .platform_name = project.GetPlatform().Text()},
                                                             shipment.sources));
    if (trial.Count(ImportOutcome::kFailed) > 0) return trial;

    AddedFiles additions(project.Root());
    for (const auto* paths : {&shipment.sidecars, &shipment.files}) {
      for (const VirtualPath& path : *paths) {
        GALLEY_ASSIGN(const FileContent file, staging->Read(path));
        GALLEY_TRY(additions.Add(project.OnDisk(path), file.bytes));
      }
    }
    GALLEY_TRY(additions.Sync());

    // If another process is the writer, they are cooked by its watching or by the next cook.
    const auto team = remote::JoinTeam(project.Root(), {});
    Result<PartialCook> cook =
        team ? CookSome(OptionsOf(project, common), shipment.sources, Effort::kAsNeeded, {.remote = *team})
             : team.GetError();
    if (!cook && cook.GetError().code == ErrorCode::kBusy) cook = trial;
    const std::set<std::string> imported(shipment.sources.begin(), shipment.sources.end());
    if (cook)
      std::erase_if(cook->events, [&](const ImportEvent& event) { return !imported.contains(event.path); });
    if (cook && cook->Count(ImportOutcome::kFailed) == 0) {
      additions.Keep();
      // A side file that was not found matters even if the project has another of that name.
      cook->events.insert(cook->events.end(), trial.events.begin(), trial.events.end());
    } else {
      additions.Undo();
      (void)CookSome(OptionsOf(project, common), std::vector<std::string>());
    }
    return cook;
  }

  static Status Stage(const ProjectView& project, const DiskPath& file, const VirtualPath& folder,
                      Mount& staging, Shipment& shipment) {
    GALLEY_ASSIGN(const auto unpacked, ScratchFolder::Make());
    const VirtualPath place = folder.Child(file.Name());
    const bool is_archive = place.Extension() == "zip" && !project.CheckCanBeSource(place);
    GALLEY_ASSIGN(const std::vector<OutsideFile> set,
                  is_archive ? FilesOfArchive(project, file, unpacked->Path(), folder)
                             : GatherOutsideFiles(file, project.Steps(), project.Config()->job_limits));
    if (!is_archive) GALLEY_TRY(project.CheckCanBeSource(folder.Child(set.front().place.Text())));
    OutsideSidecars sidecars;
    for (const OutsideFile& each : set) {
      const VirtualPath path = folder.Child(each.place.Text());
      GALLEY_ASSIGN(const FileContent content, ReadFile(each.location));
      const Result<bool> is_new = WriteNewFile(staging, path, content.bytes);
      if (!is_new && is_new.GetError().code == ErrorCode::kExists)
        return Invalid("two different files would both become " + path.Text(),
                       "import them into different folders");
      GALLEY_TRY(is_new);
      if (*is_new) shipment.files.push_back(path);
      if (*is_new && project.CheckCanBeSource(path) && !IsOnlyIncluded(project, path, content.bytes))
        shipment.sources.push_back(path.Text());

      const std::optional<Bytes> sidecar = sidecars.Of(each.location);
      if (!*is_new || !sidecar || project.HasSidecarFile(path)) continue;
      GALLEY_TRY(WriteNewFile(staging, SidecarPath(path), *sidecar));
      shipment.sidecars.push_back(SidecarPath(path));
    }
    return {};
  }

  std::vector<std::string> files_;
  std::string to_;
  PlatformOption platform_;
};

}  // namespace

std::unique_ptr<Command> MakeImport() {
  return std::make_unique<Import>();
}

}  // namespace galley::cli
