#include "dashboard/dashboard.h"

#include <nlohmann/json.hpp>
#include <shared_mutex>

#include "base/try.h"
#include "dashboard/guard.h"
#include "dashboard/listener.h"
#include "dashboard/session.h"
#include "platform/system.h"
#include "steps/guarded.h"
#include "steps/setting_text.h"

namespace galley::dashboard {
namespace {

/// Where requests find the session, while there is one.
struct CurrentSession {
  std::atomic<bool> is_closed = true;  ///< Set first, so that new requests cannot keep the closer waiting.
  std::shared_mutex mutex;
  std::unique_ptr<Session> session;
  std::uint64_t number = 0;
};

class SessionShowing final : public Showing {
 public:
  SessionShowing(CurrentSession& current, ProjectCoordinator& coordinator)
      : current_(current), coordinator_(coordinator) {
    const std::lock_guard lock(current_.mutex);
    current_.session = std::make_unique<Session>(coordinator, current_.is_closed);
    ++current_.number;
    current_.is_closed = false;
  }

  ~SessionShowing() override {
    current_.is_closed = true;
    const std::lock_guard lock(current_.mutex);
    current_.session.reset();
  }

  ImportObserver& Observer() override { return current_.session->GetActivity(); }
  void OnTick() override { current_.session->GetActivity().OnTick(coordinator_.GetProgress()); }

 private:
  CurrentSession& current_;
  ProjectCoordinator& coordinator_;
};

class ServedDashboard final : public Dashboard {
 public:
  ServedDashboard(CoordinatorOptions options, Listener listener)
      : options_(std::move(options)), guard_(listener.port), listener_(std::move(listener)) {
    listener_.server->Serve([this](const HttpRequest& request) {
      MakeThreadPatient();
      Result<HttpResponse> response = Guarded([&]() -> Result<HttpResponse> { return Answer(request); });
      return Guard::Sealed(response ? *std::move(response) : ErrorResponse(response.GetError()));
    });
  }

  std::string Url() const override { return "http://127.0.0.1:" + std::to_string(listener_.port) + '/'; }

  std::unique_ptr<Showing> Show(ProjectCoordinator& coordinator) override {
    return std::make_unique<SessionShowing>(current_, coordinator);
  }

 private:
  HttpResponse Answer(const HttpRequest& request) {
    if (std::optional<HttpResponse> refusal = guard_.Refuse(request)) return *std::move(refusal);
    if (std::optional<HttpResponse> file = PageResponse(request.path)) return *std::move(file);

    std::shared_lock lock(current_.mutex, std::defer_lock);
    if (!current_.is_closed) lock.lock();
    Session* session = lock ? current_.session.get() : nullptr;
    if (request.method == "GET" && request.path == "/api/state") return JsonResponse(State(session));
    if (session == nullptr)
      return ErrorResponse(HttpStatus::kUnavailable, "galley is looking through the project");
    return session->Answer(request);
  }

  Json State(Session* session) const {
    Json state = {{"token", guard_.Token()},
                  {"page", page_version_},
                  {"project", options_.project},
                  {"platform", ToString(*PlatformName::Of(options_))},
                  {"quality", ToString(options_.quality)},
                  {"session", session != nullptr ? Json(current_.number) : Json()}};
    if (session != nullptr) state.update(session->State());
    return state;
  }

  const CoordinatorOptions options_;
  const Guard guard_;
  const std::string page_version_ = PageVersion();
  CurrentSession current_;
  Listener listener_;  ///< Last, so that its threads end before anything that they use goes.
};

}  // namespace

Result<std::unique_ptr<Dashboard>> Dashboard::Start(const CoordinatorOptions& options,
                                                    std::optional<std::uint16_t> port) {
  GALLEY_ASSIGN(Listener listener, Listen(port));
  return std::make_unique<ServedDashboard>(options, std::move(listener));
}

}  // namespace galley::dashboard
