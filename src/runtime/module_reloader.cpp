#include "galley/module_reloader.h"

#include <cassert>

#include "base/try.h"
#include "platform/shared_library.h"

namespace galley {

struct ModuleReloader::State {
  State(DiskPath file, void* game, std::chrono::milliseconds quiet)
      : path(std::move(file)), host(game), settle(quiet) {}
  State(const State&) = delete;
  State& operator=(const State&) = delete;
  ~State() { Stop(); }

  void Stop() const {
    if (module != nullptr && module->stop != nullptr) module->stop(host);
  }

  Status Replace() {
    GALLEY_ASSIGN(auto new_library, SharedLibrary::OpenCopy(path));
    const auto* new_module = static_cast<const GameModule*>(new_library->Find("galley_module"));
    if (new_module == nullptr)
      return Invalid(path.Text() + " exports no galley_module",
                     R"(define extern "C" const galley::GameModule galley_module)");
    if (new_module->version > GameModule::kVersion)
      return Unsupported(path.Text() + " was built against a newer galley", "rebuild the game");

    Bytes saved;
    if (module != nullptr && module->save != nullptr) {
      saved.resize(module->save(host, nullptr, 0));
      module->save(host, saved.data(), saved.size());
    }
    if (new_module->start == nullptr || !new_module->start(host, saved.data(), saved.size()))
      return Invalid(path.Text() + " refused to start");
    Stop();
    module = new_module;
    library = std::move(new_library);
    return {};
  }

  DiskPath path;
  void* host;
  std::chrono::milliseconds settle;
  std::unique_ptr<SharedLibrary> library;
  const GameModule* module = nullptr;
  FileInfo tried;
  FileInfo seen;
  std::chrono::steady_clock::time_point seen_at;
};

Result<ModuleReloader> ModuleReloader::Open(std::string_view path, void* host,
                                            std::chrono::milliseconds settle) {
  auto state = std::make_unique<State>(DiskPath(std::string(path)), host, settle);
  GALLEY_ASSIGN(state->tried, StatFile(state->path));
  GALLEY_TRY(state->Replace());
  return ModuleReloader(std::move(state));
}

ModuleReloader::ModuleReloader(std::unique_ptr<State> state) : state_(std::move(state)) {}
ModuleReloader::ModuleReloader(ModuleReloader&& other) noexcept = default;
ModuleReloader& ModuleReloader::operator=(ModuleReloader&& other) noexcept = default;
ModuleReloader::~ModuleReloader() = default;

Result<bool> ModuleReloader::Update() {
  assert(state_ != nullptr && "this reloader has been moved from");
  // A build removes the file before it writes it.
  const Result<FileInfo> info = StatFile(state_->path);
  if (!info || *info == state_->tried) return false;
  const auto now = std::chrono::steady_clock::now();
  if (std::exchange(state_->seen, *info) != *info) state_->seen_at = now;
  if (now - state_->seen_at < state_->settle) return false;
  state_->tried = *info;
  GALLEY_TRY(state_->Replace());
  return true;
}

void* ModuleReloader::FindSymbol(const char* name) const {
  assert(state_ != nullptr && "this reloader has been moved from");
  return state_->library->Find(name);
}

}  // namespace galley
