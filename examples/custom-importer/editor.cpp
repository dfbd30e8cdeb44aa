// The skeleton of an editor: it adds kinds of its own to the built-in ones, and cooks from its frame loop.
#include <iostream>
#include <thread>

#include "galley/builtin_kinds.h"
#include "modules.h"

namespace {

class Console final : public galley::ImportObserver {
 public:
  void OnLog(std::string_view path, std::string_view line) override {
    std::cout << path << ": " << line << '\n';
  }
};

galley::Result<galley::BatchStatus> Cook(const std::string& project,
                                         const std::vector<galley::Module>& modules) {
  Console console;
  const auto opened = galley::ImportCoordinator::Open({.project = project});
  if (!opened) return opened.GetError();
  galley::ImportCoordinator& coordinator = **opened;
  if (auto done = galley::RegisterBuiltinKinds(coordinator, modules); !done) return done.GetError();
  coordinator.SetObserver(&console);

  // An editor that stays open calls Watch instead.
  const auto batch = coordinator.Scan();
  if (!batch) return batch.GetError();
  while (!coordinator.GetBatch(*batch).finished) {
    coordinator.Tick();
    std::this_thread::sleep_for(std::chrono::milliseconds(16));  // A frame is drawn here.
  }

  if (auto done = coordinator.Close(); !done) return done.GetError();
  for (const galley::Diagnostic& diagnostic : coordinator.GetRegistry().Diagnostics())
    std::cerr << diagnostic.path << ':' << diagnostic.line << ": " << diagnostic.message << '\n';
  return coordinator.GetBatch(*batch);
}

}  // namespace

int main(int argc, char** argv) {
  const std::vector modules = {PaletteModule(), SkylineModule()};
  if (const auto exit_code = galley::ServeIfStartedAsWorker(argc, argv, modules)) return *exit_code;
  if (argc != 2) {
    std::cerr << "usage: custom-editor PROJECT\n";
    return 2;
  }
  const auto batch = Cook(argv[1], modules);
  if (!batch) {
    std::cerr << batch.GetError().message << '\n';
    return 2;
  }
  std::cout << batch->completed << " of " << batch->total << " stale sources cooked\n";
  return batch->failed == 0 ? 0 : 1;
}
