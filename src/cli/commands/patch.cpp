#include "pack/patch.h"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "cli/output.h"
#include "formats/pak_names.h"
#include "runtime/pak_files.h"

namespace galley::cli {
namespace {

Json ShareToJson(const PatchReport::Share& share) {
  return {{"assets", share.assets}, {"size", share.size.bytes}};
}

class Patch final : public Command {
 public:
  CommandSpec Spec() override {
    return {"patch",
            "Write the update from one packed build to the next",
            {{"OLD_DIR", "The build that players have, with any earlier patches", &folders_[0],
              Argument::Need::kRequired},
             {"NEW_DIR", "The build that they are to get", &folders_[1], Argument::Need::kRequired},
             {"-o,--output", "The .pak to write for main. Other groups get NAME.<group>.pak beside it",
              &output_, Argument::Need::kRequired}}};
  }

  Result<ExitCode> Run(const CommonOptions& common) override {
    if (!output_.ends_with(kPakSuffix))
      return Invalid("a patch's name must end in .pak, or a game will not mount it");
    std::array<LayerStack, 2> builds;
    for (std::size_t i = 0; i < builds.size(); ++i) {
      const std::vector<Error> errors = runtime::MountPaks(DiskPath(folders_.at(i)), builds.at(i)).All();
      if (!errors.empty()) return Fail(common, "", errors.front());
    }
    const Result<PatchReport> report = WritePatches(builds[0], builds[1], DiskPath(output_));
    if (!report) return Fail(common, "", report.GetError());
    for (const auto& [group, names] : report->moved_to_main) {
      PrintDiagnostic({Severity::kWarning, output_, 0,
                       fmt::format("gives every player {} that only the group {} had, such as {}",
                                   Counted(names.size(), "asset"), group, names.front()),
                       "if they are paid content, correct the group's match in galley.toml and pack again"});
    }
    common.json ? PrintAsJson(*report) : PrintAsText(*report);
    return ExitCode::kDone;
  }

 private:
  void PrintAsJson(const PatchReport& report) const {
    Json patches = Json::array();
    for (const PatchReport::File& file : report.files)
      patches.push_back({{"file", file.path}, {"group", file.group}, {"size", file.size.bytes}});
    PrintJson({{"file", output_},
               {"size", report.size.bytes},
               {"added", ShareToJson(report.added)},
               {"changed", ShareToJson(report.changed)},
               {"changed_by_tools", ShareToJson(report.by_tools)},
               {"removed", report.removed},
               {"patches", patches},
               {"new_groups", report.new_groups},
               {"removed_groups", report.removed_groups},
               {"moved_to_main", report.moved_to_main}});
  }

  void PrintAsText(const PatchReport& report) const {
    PrintLine(fmt::format("wrote {} ({}): {} added ({}), {} changed ({}), {} removed",
                          report.files.size() == 1 ? output_ : Counted(report.files.size(), "file"),
                          SizeText(report.size), report.added.assets, SizeText(report.added.size),
                          report.changed.assets, SizeText(report.changed.size), report.removed));
    PrintLine(fmt::format("  due only to new tool versions: {} ({})",
                          Counted(report.by_tools.assets, "asset"), SizeText(report.by_tools.size)));
    for (std::size_t i = 0; report.files.size() > 1 && i < report.files.size(); ++i) {
      const PatchReport::File& file = report.files[i];
      PrintLine(fmt::format("  {} ({}) is for {}", file.path, SizeText(file.size),
                            file.group == kMainGroup ? "every player" : "players who have " + file.group));
    }
    for (const std::string& group : report.new_groups)
      PrintLine(
          fmt::format("  the group {} is new, so it has no patch: give its players {} and any further parts",
                      group, (DiskPath(folders_[1]) / PakFileName(group, 0)).Text()));
    for (const std::string& group : report.removed_groups)
      PrintLine(fmt::format("  the group {} is gone, and a patched game no longer uses its paks", group));
  }

  std::array<std::string, 2> folders_;
  std::string output_;
};

}  // namespace

std::unique_ptr<Command> MakePatch() {
  return std::make_unique<Patch>();
}

}  // namespace galley::cli
