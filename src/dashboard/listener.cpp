#include "dashboard/listener.h"

#include <fmt/core.h>

#include "base/try.h"
#include "platform/companions.h"
#include "platform/shared_library.h"

namespace galley::dashboard {
namespace {

constexpr std::uint16_t kDefaultPort = 7420;
constexpr std::uint16_t kDefaultPortCount = 20;

Result<MakeHttpServer*> LoadHttpModule() {
  GALLEY_ASSIGN(const DiskPath file, FindCompanion("../" GALLEY_HTTP_MODULE));
  const auto unusable = [&](const std::string& cause) {
    return Error{ErrorCode::kSystem, "the dashboard's server cannot be loaded: " + cause,
                 "install galley again, whole; or leave out --ui"};
  };
  Result<std::unique_ptr<SharedLibrary>> library = SharedLibrary::OpenInstalled(file.Text());
  if (!library) return unusable(library.GetError().message);
  // Never unloaded: its libraries leave handlers that run at exit.
  void* make = library->release()->Find(kMakeHttpServer);
  if (make == nullptr) return unusable(file.Text() + " is of another version of galley");
  return reinterpret_cast<MakeHttpServer*>(make);
}

}  // namespace

Result<Listener> Listen(std::optional<std::uint16_t> port) {
  static const Result<MakeHttpServer*> make = LoadHttpModule();
  GALLEY_TRY(make);
  const unsigned first = port.value_or(kDefaultPort);
  const unsigned last = port ? first : first + kDefaultPortCount - 1;
  for (unsigned each = first; each <= last; ++each) {
    std::unique_ptr<HttpServer> server;
    (*make)(server);
    if (const auto bound = server->Bind(static_cast<std::uint16_t>(each)))
      return Listener{std::move(server), *bound};
  }
  return Error{
      ErrorCode::kBusy,
      port ? fmt::format("the dashboard cannot listen on port {}: it is in use, or not allowed", first)
           : fmt::format("the dashboard found no free port from {} to {}", first, last),
      "name another after --ui, or 0 for any that is free"};
}

}  // namespace galley::dashboard
