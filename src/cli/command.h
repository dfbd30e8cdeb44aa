// A command describes its arguments in these plain terms, so that only command_line.cpp includes the parser.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "galley/result.h"
#include "platform/system.h"

namespace galley::cli {

enum class ExitCode : int {
  kDone = 0,
  kFailed = 1,    ///< An asset or a check failed.
  kUnusable = 2,  ///< Bad usage, or an unusable project.
};

/// The options that every command accepts.
struct CommonOptions {
  std::string project;  ///< -C
  bool json = false;
  unsigned jobs = 0;  ///< Zero means one for each core.

  unsigned Threads() const { return jobs > 0 ? jobs : UsableCores(); }
};

struct Argument {
  enum class Need : std::uint8_t { kOptional, kRequired };

  std::string names;  ///< "-o,--output" for an option, "FILE" for a positional argument.
  std::string help;
  /// An optional is for an option whose value may be left out, which gives an empty string.
  std::variant<bool*, unsigned*, std::string*, std::optional<std::string>*, std::vector<std::string>*> target;
  Need need = Need::kOptional;
  std::vector<std::string> choices;
  std::vector<std::string> suggestions;  ///< What a shell offers for an argument that has no fixed choices.
};

struct CommandSpec {
  std::string name;
  std::string summary;
  std::vector<Argument> arguments;  ///< Their targets are members of the command.
};

class Command {
 public:
  virtual ~Command() = default;
  virtual CommandSpec Spec() = 0;

  /// An error is printed for the command, and gives `ExitCode::kUnusable`.
  virtual Result<ExitCode> Run(const CommonOptions& common) = 0;
};

std::unique_ptr<Command> MakeInit();
std::unique_ptr<Command> MakeCook();
std::unique_ptr<Command> MakeWatch();
std::unique_ptr<Command> MakeImport();
std::unique_ptr<Command> MakeReimport();
std::unique_ptr<Command> MakeMove();
std::unique_ptr<Command> MakeNewId();
std::unique_ptr<Command> MakeStatus();
std::unique_ptr<Command> MakeWhy();
std::unique_ptr<Command> MakeList();
std::unique_ptr<Command> MakeInfo();
std::unique_ptr<Command> MakeExport();
std::unique_ptr<Command> MakeTexture();
std::unique_ptr<Command> MakePlace();
std::unique_ptr<Command> MakeMerge();
std::unique_ptr<Command> MakePack();
std::unique_ptr<Command> MakePatch();
std::unique_ptr<Command> MakeVerify();
std::unique_ptr<Command> MakeGc();
std::unique_ptr<Command> MakeWork();
std::unique_ptr<Command> MakeGenIds();
std::unique_ptr<Command> MakeSchema();

ExitCode RunCommandLine(int argc, const char* const* argv);

}  // namespace galley::cli
