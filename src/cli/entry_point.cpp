#include "cli/command.h"
#include "cli/modules.h"
#include "galley/main.h"
#include "platform/companions.h"

namespace galley {

int Main(int argc, const char* const* argv, std::vector<Module> modules, std::string_view programs_folder) {
  if (const std::optional<int> exit_code = ServeIfStartedAsWorker(argc, argv, modules)) return *exit_code;
  PrepareStandardStreams();
  SetProgramsFolder(DiskPath(std::string(programs_folder)));
  cli::SetOwnModules(std::move(modules));
  return static_cast<int>(cli::RunCommandLine(argc, argv));
}

}  // namespace galley
