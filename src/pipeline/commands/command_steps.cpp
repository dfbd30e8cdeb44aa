#include "pipeline/commands/command_steps.h"

#include <fmt/format.h>

#include "base/text.h"
#include "base/try.h"
#include "pipeline/commands/converted_import.h"
#include "pipeline/jobs/tools.h"
#include "steps/product_cooker.h"
#include "steps/setting_text.h"

namespace galley {
namespace {

/// Each line is a reference as people write them, which loads with the asset unless it starts "stream:".
Result<std::vector<Reference>> ParseReferences(std::string_view text) {
  constexpr std::string_view kOnDemand = "stream:";
  std::vector<Reference> references;
  for (const std::string_view line : TrimmedLines(text)) {
    if (line.empty()) continue;
    const bool is_on_demand = line.starts_with(kOnDemand);
    if (!is_on_demand && !references.empty() && references.back().use == ReferenceUse::kOnDemand)
      return Invalid("its command listed a reference after one with stream:", "list those last");
    GALLEY_ASSIGN(Reference reference,
                  Reference::Parse({}, is_on_demand ? "asset:" + std::string(line.substr(kOnDemand.size()))
                                                    : std::string(line)));
    if (is_on_demand) reference.use = ReferenceUse::kOnDemand;
    references.push_back(std::move(reference));
  }
  return references;
}

class CommandImporter final : public ScriptedImporter {
 public:
  /// `next` takes a converter's output, and is null for a command that cooks.
  CommandImporter(CommandSetup setup, const Registered<Importer>* next)
      : setup_(std::move(setup)), tool_(ToolOfCommand(setup_)), next_(next) {}

  StepInfo Info() const override {
    const CommandConfig& command = setup_.config;
    StepInfo info = next_ != nullptr ? next_->info : StepInfo();
    info.reads_in_pieces = false;  // A run compares the source's file with its bytes in memory.
    info.libraries = fmt::format("{} to {}", ToString(SettingValue(command.run)),
                                 next_ != nullptr ? fmt::format(".{} for {} {} {}", command.converts_to,
                                                                info.name, info.version, info.libraries)
                                                  : command.kind.Name());
    if (!command.inputs.empty()) info.libraries += ", from " + ToString(SettingValue(command.inputs));
    if (!command.version.empty()) info.libraries += ", version " + command.version;
    if (command.Uses(placeholder::kPlatform))
      info.libraries += fmt::format(", {}", ToString(setup_.platform));
    if (command.Uses(placeholder::kQuality)) info.libraries += fmt::format(", {}", ToString(setup_.quality));
    if (command.Uses(placeholder::kArguments))
      std::ranges::move(SpecsOf<CommandSettings>(), std::back_inserter(info.settings));
    info.name = command.name;
    info.version = 1;
    return info;
  }

  bool CanImport(std::string_view /*extension*/) const override { return false; }
  std::optional<Tool> GetTool(const Settings& /*settings*/) const override { return tool_; }
  Hash ScriptDigest() const override { return setup_.script_inputs->DigestOf(setup_.config); }

  Status Import(ImportContext& context) const override {
    GALLEY_ASSIGN(CommandResult result, RunCommand(setup_, context));
    if (next_ != nullptr) return ImportConverted(*next_, setup_.config.converts_to, result, context);
    ImportedAsset asset{.kind = setup_.config.kind, .cook_memory = {2 * result.output.size()}};
    asset.product = std::move(result.output);
    GALLEY_ASSIGN(asset.references, ParseReferences(result.references));
    context.Add(std::move(asset));
    return {};
  }

 private:
  CommandSetup setup_;
  Tool tool_;
  const Registered<Importer>* next_;
};

/// A farm's machines have no galley.toml, and so do not know the kind.
class CommandCooker final : public ProductCooker {
 public:
  using ProductCooker::ProductCooker;
  bool RunsOutsideProgram(const Settings& /*settings*/) const override { return true; }
};

Status Bind(Project& project, const JobLimits& limits, CommandConfig& command) {
  StepTable& steps = project.steps;
  const Registered<Importer>* next = nullptr;
  if (steps.ImporterNamed(command.name) != nullptr)
    return Invalid(fmt::format(R"(galley has an importer called "{}" already)", command.name),
                   "give the command another name");
  if (command.converts_to.empty()) {
    if (!steps.AdoptCooker(std::make_unique<CommandCooker>(command.kind.Name())))
      return Invalid(fmt::format(R"(galley cooks the kind "{}" itself)", command.kind.Name()),
                     "name a new kind, or use converts_to and write a format that galley imports");
  } else if ((next = steps.ImporterFor(command.converts_to)) == nullptr) {
    return Invalid(
        fmt::format("no importer takes the .{} files that this command converts to", command.converts_to),
        "choose a format that galley imports, such as glb, png or wav");
  }
  command.importer = &steps.AdoptCommand(
      std::make_unique<CommandImporter>(CommandSetup{command, project.root, project.platform, project.quality,
                                                     limits, &project.files, &project.script_inputs},
                                        next),
      limits);
  return {};
}

}  // namespace

Status BindCommands(Project& project, ProjectConfig& config) {
  for (CommandConfig& command : config.commands) {
    if (const Status bound = Bind(project, config.job_limits, command); !bound) {
      Error error = bound.GetError();
      error.line = command.line;
      return error;
    }
  }
  project.script_inputs.Configure(config, project.steps);
  return {};
}

}  // namespace galley
