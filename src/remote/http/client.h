// Many HTTP requests at once, on one thread of its own. It follows no redirect, so a secret goes only to the
// server that it was meant for.
#pragma once

#include <atomic>
#include <chrono>
#include <functional>
#include <list>
#include <memory>
#include <mutex>
#include <thread>

#include "galley/bytes.h"
#include "galley/result.h"

namespace galley::remote {

/// What is the same for every request to a server. It holds secrets, and is never printed.
struct HttpAccess {
  std::vector<std::string> headers;
  std::string signature;  ///< For AWS Signature Version 4, as "aws:amz:REGION:s3". With the next two.
  std::string key_id;
  std::string key_secret;
  std::string ca_file;  ///< In place of the system's authorities.
  std::string certificate_file;
  std::string certificate_key_file;
  std::string host_to_connect_to;  ///< If set, connections go to this host and not to the one in the URL.
};

struct HttpRequest {
  const char* method = "GET";
  std::string url;
  std::shared_ptr<const Bytes> body;
  ByteSize limit = Mebibytes(64);       ///< Of the answer.
  bool wants_only_start = false;        ///< Asks for the first `limit` bytes, and cuts a longer answer there.
  std::chrono::milliseconds timeout{};  ///< Zero for none.
  std::shared_ptr<std::atomic<std::uint64_t>> moved;  ///< Counts the bytes of its body or its answer's.
  std::shared_ptr<const std::atomic<bool>> is_cancelled;
};

struct HttpAnswer {
  enum class Fault : std::uint8_t { kNone, kTooLarge, kNetwork, kCertificate };

  Fault fault = Fault::kNone;
  std::string why;  ///< Of a fault. It holds nothing that was sent.
  long status = 0;
  Bytes body;

  // These come from the headers of an answer that is not a success. Each is empty or zero if it is not given.
  std::chrono::milliseconds retry_after{};  ///< From Retry-After or x-amz-retry-after.
  std::string bucket_region;                ///< From x-amz-bucket-region.
  std::string challenge;                    ///< From WWW-Authenticate.
};

class HttpClient {
 public:
  using Done = std::function<void(HttpAnswer)>;

  explicit HttpClient(HttpAccess access);

  /// Drops what is unfinished, with no call back.
  ~HttpClient();

  /// Any thread. `done` is called on the client's thread, unless the request is cancelled.
  void Start(HttpRequest request, Done done);

  /// For a request with a timeout.
  HttpAnswer Fetch(HttpRequest request);

 private:
  class Exchange;
  struct Session;

  void Run();

  HttpAccess access_;
  std::mutex mutex_;
  std::unique_ptr<Session> session_;  ///< Made by the first request.
  std::list<std::pair<HttpRequest, Done>> waiting_;
  std::atomic<bool> is_stopping_ = false;
  std::thread thread_;
};

/// For a path or a query. Only letters, digits and `-._~` stay as they are.
std::string PercentEncoded(std::string_view text);

/// Fails for a secret that could end its header's line. `variable` is where it came from.
Result<std::string> SecretHeader(std::string_view start, const std::string& secret,
                                 std::string_view variable);

/// Checks an http or https address, and gives it with no slash at its end. The error does not quote it.
Result<std::string> CheckedServer(std::string url, std::string_view what);

/// Makes TLS ask for `name`, and expect it in the certificate, while connections still go to `server`, which
/// CheckedServer returned. Changes `access`, and returns the address to start each URL with. An http server
/// is left as it is. `variable` is where the name came from.
Result<std::string> UseTlsServerName(const std::string& server, const std::string& name,
                                     std::string_view variable, HttpAccess& access);

}  // namespace galley::remote
