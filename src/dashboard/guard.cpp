#include "dashboard/guard.h"

#include <array>
#include <random>

#include "base/hex.h"
#include "dashboard/responses.h"

namespace galley::dashboard {
namespace {

std::string RandomToken() {
  std::random_device random;
  std::array<std::uint8_t, 16> bytes{};
  for (std::uint8_t& byte : bytes) byte = static_cast<std::uint8_t>(random());
  return ToHex(bytes);
}

}  // namespace

Guard::Guard(std::uint16_t port) : port_(port), token_(RandomToken()) {}

std::optional<HttpResponse> Guard::Refuse(const HttpRequest& request) const {
  const std::string host(request.Header("host"));
  if (!IsOwnHost(host)) {
    return ErrorResponse(HttpStatus::kForbidden, "the dashboard does not answer to that host name",
                         "open http://127.0.0.1:" + std::to_string(port_) + "/");
  }
  // A link from elsewhere may open the page, but nothing else.
  const std::string_view site = request.Header("sec-fetch-site");
  const bool is_foreign = (site == "cross-site" || site == "same-site") && request.path != "/";
  if (is_foreign || (request.headers.contains("origin") && request.Header("origin") != "http://" + host))
    return ErrorResponse(HttpStatus::kForbidden, "the dashboard does not answer other sites");
  if (request.method == "GET") return std::nullopt;
  if (request.method != "POST")
    return ErrorResponse(HttpStatus::kWrongMethod, "only GET and POST are answered");
  if (!IsToken(request.Header("x-galley-token")))
    return ErrorResponse(HttpStatus::kForbidden, "the action lacks this run's token", "reload the page");
  return std::nullopt;
}

HttpResponse Guard::Sealed(HttpResponse response) {
  response.headers.insert({
      {"Content-Security-Policy",
       "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
       "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'"},
      {"Cross-Origin-Resource-Policy", "same-origin"},
      {"X-Content-Type-Options", "nosniff"},
      {"Referrer-Policy", "same-origin"},
      {"Cache-Control", "no-store"},
  });
  return response;
}

bool Guard::IsOwnHost(std::string_view host) const {
  constexpr std::uint16_t kImpliedPort = 80;
  const std::string port = ':' + std::to_string(port_);
  if (host.ends_with(port)) {
    host.remove_suffix(port.size());
  } else if (port_ != kImpliedPort) {
    return false;
  }
  return host == "127.0.0.1" || host == "localhost";
}

/// Takes as long however much of it is right.
bool Guard::IsToken(std::string_view text) const {
  if (text.size() != token_.size()) return false;
  int difference = 0;
  for (std::size_t i = 0; i < text.size(); ++i) difference |= text[i] ^ token_[i];
  return difference == 0;
}

}  // namespace galley::dashboard
