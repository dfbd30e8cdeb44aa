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
};

struct HttpRequest {
  const char* method = "GET";
  std::string url;
  std::shared_ptr<const Bytes> body;
  ByteSize limit = Mebibytes(64);                     ///< Of the answer.
  std::chrono::milliseconds timeout{};                ///< Zero for none.
  std::shared_ptr<std::atomic<std::uint64_t>> moved;  ///< Counts the bytes of its body or its answer's.
  std::shared_ptr<const std::atomic<bool>> is_cancelled;
};

struct HttpAnswer {
  enum class Fault : std::uint8_t { kNone, kTooLarge, kNetwork, kCertificate };

  Fault fault = Fault::kNone;
  std::string why;  ///< Of a fault. It holds nothing that was sent.
  long status = 0;
  Bytes body;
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

}  // namespace galley::remote
