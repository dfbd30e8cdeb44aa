#include <httplib.h>

#include <atomic>
#include <thread>

#include "dashboard/http/server.h"

namespace galley::dashboard {
namespace {

constexpr const char* kLoopback = "127.0.0.1";

// A connection keeps its thread while it is open, and a browser opens six for each host name.
constexpr std::size_t kThreads = 16;
constexpr std::size_t kRequestsOnConnection = 10'000;

// Stopping waits this long for a connection that is idle or stalled.
constexpr time_t kPatienceSeconds = 1;

/// cpp-httplib's default is SO_REUSEPORT, under which a second galley would take half of the requests.
void KeepPortToItself(socket_t socket) {
#ifdef SO_EXCLUSIVEADDRUSE
  constexpr int kOption = SO_EXCLUSIVEADDRUSE;
#else
  constexpr int kOption = SO_REUSEADDR;  // So that a restart need not wait for old connections to expire.
#endif
  const int on = 1;
  setsockopt(socket, SOL_SOCKET, kOption, reinterpret_cast<const char*>(&on), sizeof(on));
}

HttpRequest Translated(const httplib::Request& request) {
  HttpRequest translated{request.method, request.path, {request.params.begin(), request.params.end()}, {}};
  for (const auto& [spelled, value] : request.headers) {
    std::string name = spelled;
    for (char& letter : name)
      letter = letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter - 'A' + 'a') : letter;
    const auto [field, is_new] = translated.headers.emplace(std::move(name), value);
    if (!is_new) field->second.append(",").append(value);
  }
  return translated;
}

void Answer(const HttpHandler& handler, const httplib::Request& request, httplib::Response& response) {
  HttpResponse answer = handler(Translated(request));
  response.status = static_cast<int>(answer.status);
  for (const auto& [name, value] : answer.headers) response.set_header(name, value);
  response.set_header("Content-Type", answer.content_type);
  response.body = std::move(answer.body);

  // The library has no switch for either, and reads both from the request afterwards. Brotli at its best
  // would take longer than the rest of the answer.
  auto& own = const_cast<httplib::Request&>(request);
  own.headers.erase("Accept-Encoding");
  own.ranges.clear();
}

/// Bodies are never read, so what follows a refused request must not be taken for another.
void CloseAfterRefusal(const httplib::Request& request, httplib::Response& response) {
  if (response.status == static_cast<int>(HttpStatus::kOk) ||
      (response.status == static_cast<int>(HttpStatus::kNotFound) && request.method == "GET"))
    return;
  response.headers.erase("Keep-Alive");
  response.headers.erase("Connection");
  response.set_header("Connection", "close");
}

class HttplibServer final : public HttpServer {
 public:
  HttplibServer() {
    server_.new_task_queue = [] { return new httplib::ThreadPool(kThreads); };
    server_.set_tcp_nodelay(true);
    server_.set_socket_options(KeepPortToItself);
    server_.set_keep_alive_max_count(kRequestsOnConnection);
    server_.set_keep_alive_timeout(kPatienceSeconds);
    server_.set_read_timeout(kPatienceSeconds);
    server_.set_post_routing_handler(CloseAfterRefusal);
  }

  ~HttplibServer() override {
    if (!thread_.joinable()) return;
    // It cannot be stopped until it has started.
    while (!server_.is_running() && !has_ended_) std::this_thread::yield();
    server_.stop();
    thread_.join();
  }

  std::optional<std::uint16_t> Bind(std::uint16_t port) override {
    const int bound = port == 0                               ? server_.bind_to_any_port(kLoopback)
                      : server_.bind_to_port(kLoopback, port) ? port
                                                              : 0;
    return bound > 0 ? std::optional(static_cast<std::uint16_t>(bound)) : std::nullopt;
  }

  void Serve(HttpHandler handler) override {
    server_.set_pre_routing_handler(
        [handler = std::move(handler)](const httplib::Request& request, httplib::Response& response) {
          Answer(handler, request, response);
          return httplib::Server::HandlerResponse::Handled;
        });
    thread_ = std::thread([this] {
      server_.listen_after_bind();
      has_ended_ = true;
    });
  }

 private:
  httplib::Server server_;
  std::atomic<bool> has_ended_ = false;
  std::thread thread_;
};

}  // namespace

extern "C" void GalleyMakeHttpServer1(std::unique_ptr<HttpServer>& server) {
  server = std::make_unique<HttplibServer>();
}

}  // namespace galley::dashboard
