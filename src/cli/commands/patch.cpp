#include "pack/patch.h"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "cli/output.h"
#include "cli/pak_folder.h"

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
             {"-o,--output", "The .pak to write", &output_, Argument::Need::kRequired}}};
  }

  Result<ExitCode> Run(const CommonOptions& common) override {
    if (!output_.ends_with(kPakSuffix))
      return Invalid("a patch's name must end in .pak, or a game will not mount it");
    std::array<LayerStack, 2> builds;
    for (std::size_t i = 0; i < builds.size(); ++i) {
      if (const auto errors = AddPaks(folders_.at(i), builds.at(i)); !errors.empty())
        return Fail(common, "", errors.front());
      GALLEY_TRY(CheckIsNoInput(builds.at(i)));
    }
    const DiskPath output(output_);
    GALLEY_ASSIGN(const auto file,
                  MountFolder(output.Parent())->BeginWrite(VirtualPath().Child(output.Name())));
    const Result<PatchReport> report = WritePatch(builds[0], builds[1], *file);
    if (!report) return Fail(common, "", report.GetError());
    GALLEY_TRY(file->Commit());
    Print(*report, common);
    return ExitCode::kDone;
  }

 private:
  Status CheckIsNoInput(const LayerStack& build) const {
    const Result<DiskPath> output = RealPath(DiskPath(output_));
    for (const Layer& layer : build.Layers()) {
      const Result<DiskPath> input = RealPath(DiskPath(layer.path));
      if (output && input && *output == *input)
        return Invalid(output_ + " is part of a build that the patch is made from", "give -o another name");
    }
    return {};
  }

  void Print(const PatchReport& report, const CommonOptions& common) const {
    if (common.json) {
      return PrintJson({{"file", output_},
                        {"size", report.size.bytes},
                        {"added", ShareToJson(report.added)},
                        {"changed", ShareToJson(report.changed)},
                        {"changed_by_tools", ShareToJson(report.by_tools)},
                        {"removed", report.removed}});
    }
    PrintLine(fmt::format("wrote {} ({}): {} added ({}), {} changed ({}), {} removed", output_,
                          SizeText(report.size), report.added.assets, SizeText(report.added.size),
                          report.changed.assets, SizeText(report.changed.size), report.removed));
    PrintLine(fmt::format("  due only to new tool versions: {} ({})",
                          Counted(report.by_tools.assets, "asset"), SizeText(report.by_tools.size)));
  }

  std::array<std::string, 2> folders_;
  std::string output_;
};

}  // namespace

std::unique_ptr<Command> MakePatch() {
  return std::make_unique<Patch>();
}

}  // namespace galley::cli
