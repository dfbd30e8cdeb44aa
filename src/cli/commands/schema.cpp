#include <nlohmann/json.hpp>

#include "cli/schemas.h"
#include "kinds/texture/recipe.h"

namespace galley::cli {
namespace {

class SchemaCommand final : public Command {
 public:
  CommandSpec Spec() override {
    return {"schema",
            "Print a JSON Schema, for an editor to check and complete galley.toml, a .meta, a .level or a "
            ".texture",
            {{"FILE",
              "Which sort of file",
              &file_,
              Argument::Need::kRequired,
              {"project", "sidecar", "level", "texture"}}}};
  }

  Result<ExitCode> Run(const CommonOptions& /*common*/) override {
    PrintJson(file_ == "project"   ? ProjectSchema()
              : file_ == "sidecar" ? SidecarSchema()
              : file_ == "level"   ? LevelSchema()
                                   : texture_file::RecipeSchema());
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
