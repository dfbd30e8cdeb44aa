// All that passes between galley and its module galley-http, the only code that sees cpp-httplib.
// The two are built together, so they share the standard library's types.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

namespace galley::dashboard {

/// With no body: nothing here takes one.
struct HttpRequest {
  using Fields = std::map<std::string, std::string, std::less<>>;

  std::string method;
  std::string path;
  Fields parameters;  ///< Of the query, decoded.
  Fields headers;     ///< Names are in lower case. The values of a repeated one are joined by commas.

  /// Empty if there is none.
  std::string_view Parameter(std::string_view name) const { return ValueIn(parameters, name); }
  std::string_view Header(std::string_view name) const { return ValueIn(headers, name); }

 private:
  static std::string_view ValueIn(const Fields& fields, std::string_view name) {
    const auto found = fields.find(name);
    return found == fields.end() ? std::string_view() : found->second;
  }
};

enum class HttpStatus : std::uint16_t {
  kOk = 200,
  kForbidden = 403,
  kNotFound = 404,
  kWrongMethod = 405,
  kCannotDo = 422,
  kUnavailable = 503,
};

struct HttpResponse {
  HttpStatus status = HttpStatus::kOk;
  std::string content_type;
  std::string body;
  std::map<std::string, std::string> headers;
};

/// Called on several threads at once.
using HttpHandler = std::function<HttpResponse(const HttpRequest&)>;

class HttpServer {
 public:
  /// Waits for the requests in hand.
  virtual ~HttpServer() = default;

  /// Takes a port of 127.0.0.1 for this process alone; zero means any. Nothing if it cannot be had.
  virtual std::optional<std::uint16_t> Bind(std::uint16_t port) = 0;

  /// Answers on threads of its own from now on. Call it once, after Bind has succeeded.
  virtual void Serve(HttpHandler handler) = 0;
};

/// The module's one export. Raise the number whenever this file changes.
using MakeHttpServer = void(std::unique_ptr<HttpServer>& server);
inline constexpr const char* kMakeHttpServer = "GalleyMakeHttpServer1";

}  // namespace galley::dashboard
