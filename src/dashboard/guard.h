// Keeps other web sites out. Any page that the artist has open can send requests to loopback, and one that
// points its own host name at 127.0.0.1 could read the answers too.
#pragma once

#include "dashboard/http/server.h"

namespace galley::dashboard {

class Guard {
 public:
  explicit Guard(std::uint16_t port);

  /// New for each run. Only a page that may read the answers can learn it.
  const std::string& Token() const { return token_; }

  /// The refusal, unless `request` may be answered. Anything but a GET is an action, and needs the token.
  std::optional<HttpResponse> Refuse(const HttpRequest& request) const;

  /// Adds the headers that stop a browser from running, framing or embedding anything else.
  static HttpResponse Sealed(HttpResponse response);

 private:
  bool IsOwnHost(std::string_view host) const;
  bool IsToken(std::string_view text) const;

  std::uint16_t port_;
  std::string token_;
};

}  // namespace galley::dashboard
