#include <CLI/CLI.hpp>

#include "base/text.h"
#include "base/try.h"
#include "cli/command.h"
#include "cli/completions.h"
#include "cli/output.h"
#include "codecs/simd.h"
#include "steps/guarded.h"

namespace galley::cli {
namespace {

constexpr unsigned kMostJobs = 1024;

void AddArgument(CLI::App& app, const Argument& argument) {
  CLI::Option* option = std::visit(
      [&](auto* target) {
        if constexpr (std::is_same_v<decltype(target), bool*>) {
          return app.add_flag(argument.names, *target, argument.help);
        } else if constexpr (std::is_same_v<decltype(target), std::optional<std::string>*>) {
          const auto take = [target](const CLI::results_t& values) {
            *target = values.empty() ? "" : values.front();
            return true;
          };
          return app.add_option(argument.names, CLI::callback_t(take), argument.help)->expected(0, 1);
        } else {
          return app.add_option(argument.names, *target, argument.help);
        }
      },
      argument.target);
  option->required(argument.need == Argument::Need::kRequired);
  if (!argument.choices.empty()) option->check(CLI::IsMember(argument.choices));
}

void AddCommonOptions(CLI::App& app, CommonOptions& common) {
  app.add_option("-C", common.project,
                 "The project's folder. Default: the nearest one upward with a galley.toml, else this one")
      ->type_name("DIR");
  app.add_flag("--json", common.json, "Put only JSON on standard output");
  app.add_option("-j,--jobs", common.jobs, "How many jobs run at once. Default: one for each core")
      ->check(CLI::Range(1U, kMostJobs).description(""))
      ->type_name("N");
}

Error UsageError(const CLI::App& app, const CLI::ParseError& error, const std::vector<std::string>& names) {
  if (!app.get_subcommands().empty())
    return Invalid(error.what(),
                   "`galley " + app.get_subcommands().front()->get_name() + " --help` says how to use it");
  const std::vector<std::string> unknown = app.remaining();
  if (unknown.empty() || unknown.front().starts_with('-'))
    return Invalid(error.what(), "`galley --help` lists the commands");
  return Invalid("unknown command \"" + unknown.front() + "\"; did you mean \"" +
                     Nearest(unknown.front(), names) + "\"?",
                 "`galley --help` lists the commands");
}

Result<ExitCode> ParseAndRun(int argc, const char* const* argv, CommonOptions& common) {
  const std::array commands = {MakeInit(),   MakeCook(),   MakeWatch(),   MakeImport(), MakeReimport(),
                               MakeMove(),   MakeNewId(),  MakeStatus(),  MakeWhy(),    MakeList(),
                               MakeInfo(),   MakeExport(), MakeTexture(), MakePlace(),  MakeMerge(),
                               MakePack(),   MakePatch(),  MakeVerify(),  MakeGc(),     MakeWork(),
                               MakeGenIds(), MakeSchema()};
  if (argc > 1 && argv[1] == kCompleteCommand) {
    std::vector<CommandSpec> specs(commands.size());
    std::ranges::transform(commands, specs.begin(), [](const auto& each) { return each->Spec(); });
    for (const std::string& offer : Completions(specs, {argv + 2, argv + argc})) PrintLine(offer);
    return ExitCode::kDone;
  }

  CLI::App app("Cooks a folder of artists' files into GPU-ready assets.", "galley");
  app.set_version_flag("--version", "galley " GALLEY_VERSION);
  app.require_subcommand(1);
  AddCommonOptions(app, common);
  std::vector<std::string> names;
  for (const auto& command : commands) {
    const CommandSpec spec = command->Spec();
    CLI::App* subcommand = app.add_subcommand(spec.name, spec.summary);
    for (const Argument& argument : spec.arguments) AddArgument(*subcommand, argument);
    AddCommonOptions(*subcommand, common);
    names.push_back(spec.name);
  }
  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& request) {
    app.exit(request);
    return ExitCode::kDone;
  } catch (const CLI::ParseError& error) {
    return UsageError(app, error, names);
  }
  GALLEY_TRY(ApplySimdEnvironment());
  const auto chosen = std::find(names.begin(), names.end(), app.get_subcommands().front()->get_name());
  return commands[static_cast<std::size_t>(chosen - names.begin())]->Run(common);
}

}  // namespace

ExitCode RunCommandLine(int argc, const char* const* argv) {
  CommonOptions common;
  const Result<ExitCode> code = Guarded([&] { return ParseAndRun(argc, argv, common); });
  if (!code) Fail(common, "", code.GetError());
  if (code) return *code;
  return code.GetError().code == ErrorCode::kCancelled ? ExitCode::kFailed : ExitCode::kUnusable;
}

}  // namespace galley::cli
