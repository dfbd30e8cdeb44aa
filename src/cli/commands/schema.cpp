#include <nlohmann/json.hpp>

#include "cli/schemas.h"

namespace galley::cli {
namespace {

class SchemaCommand final : public Command {
 public:
  CommandSpec Spec() override {
    return {
        "schema",
        "Print a JSON Schema, for an editor to check and complete galley.toml, a .meta or a .level",
        {{"FILE", "Which sort of file", &file_, Argument::Need::kRequired, {"project", "sidecar", "level"}}}};
  }

  Result<ExitCode> Run(const CommonOptions& /*common*/) override {
    PrintJson(file_ == "project" ? ProjectSchema() : file_ == "sidecar" ? SidecarSchema() : LevelSchema());
    return ExitCode::kDone;
  }

 private:
  std::string file_;
};

}  // namespace

std::unique_ptr<Command> MakeSchema() {
  return std::make_unique<SchemaCommand>();
}

}  // namespace galley::cli
