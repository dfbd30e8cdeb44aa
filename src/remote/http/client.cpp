#include "remote/http/client.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>
#include <future>

#include "base/try.h"
#include "remote/http/curl.h"

namespace galley::remote {
namespace {

constexpr long kMostIdleConnections = 256;
constexpr long kReceiveBuffer = 128L << 10U;
constexpr int kLongestPollMilliseconds = 200;

/// Enough of a refusal to tell what it says, however small the answer was to be.
constexpr std::size_t kLongestRefusal = 16U << 10U;

}  // namespace

struct HttpClient::Session {
  Session(const Curl& library, const HttpAccess& access) : curl(library), multi(library.multi_init()) {
    curl.multi_setopt(multi, CURLMOPT_MAXCONNECTS, kMostIdleConnections);
    for (const std::string& header : access.headers) headers = curl.slist_append(headers, header.c_str());
  }
  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;
  ~Session() {
    curl.multi_cleanup(multi);
    curl.slist_free_all(headers);
  }

  const Curl& curl;
  CURLM* multi;
  curl_slist* headers = nullptr;
};

class HttpClient::Exchange {
 public:
  Exchange(const Session& session, const HttpAccess& access, HttpRequest request, Done done)
      : session_(session),
        easy_(session.curl.easy_init()),
        request_(std::move(request)),
        done_(std::move(done)) {
    Set(CURLOPT_URL, request_.url.c_str());
    Set(CURLOPT_CUSTOMREQUEST, request_.method);
    Set(CURLOPT_HTTPHEADER, session.headers);
    Set(CURLOPT_USERAGENT, "galley");
    Set(CURLOPT_NOSIGNAL, 1L);
    Set(CURLOPT_TIMEOUT_MS, static_cast<long>(request_.timeout.count()));
    Set(CURLOPT_BUFFERSIZE, kReceiveBuffer);
    Set(CURLOPT_WRITEFUNCTION, &Receive);
    Set(CURLOPT_WRITEDATA, this);
    if (request_.body) {
      Set(CURLOPT_UPLOAD, 1L);
      Set(CURLOPT_INFILESIZE_LARGE, static_cast<curl_off_t>(request_.body->size()));
      Set(CURLOPT_READFUNCTION, &Send);
      Set(CURLOPT_READDATA, this);
      Set(CURLOPT_SEEKFUNCTION, &Rewind);
      Set(CURLOPT_SEEKDATA, this);
    }
    for (const auto& [option, text] : {std::pair(CURLOPT_AWS_SIGV4, &access.signature),
                                       {CURLOPT_USERNAME, &access.key_id},
                                       {CURLOPT_PASSWORD, &access.key_secret},
                                       {CURLOPT_CAINFO, &access.ca_file},
                                       {CURLOPT_SSLCERT, &access.certificate_file},
                                       {CURLOPT_SSLKEY, &access.certificate_key_file}}) {
      if (!text->empty()) Set(option, text->c_str());
    }
    session.curl.multi_add_handle(session.multi, easy_);
  }
  Exchange(const Exchange&) = delete;
  Exchange& operator=(const Exchange&) = delete;
  ~Exchange() {
    session_.curl.multi_remove_handle(session_.multi, easy_);
    session_.curl.easy_cleanup(easy_);
  }

  bool Is(const CURL* easy) const { return easy == easy_; }
  bool IsCancelled() const { return request_.is_cancelled && *request_.is_cancelled; }

  void End(CURLcode code) {
    using enum HttpAnswer::Fault;
    const bool is_refusal = StatusCode() >= 300;
    // A server that refuses an upload may hang up before all of it is sent.
    if (code != CURLE_OK && !is_refusal) {
      const bool is_trust = code == CURLE_PEER_FAILED_VERIFICATION || code == CURLE_SSL_CACERT_BADFILE ||
                            code == CURLE_SSL_CERTPROBLEM;
      answer_.fault = code == CURLE_WRITE_ERROR ? kTooLarge : is_trust ? kCertificate : kNetwork;
      answer_.why = session_.curl.easy_strerror(code);
    }
    answer_.status = StatusCode();
    done_(std::move(answer_));
  }

 private:
  void Set(CURLoption option, auto value) const { session_.curl.easy_setopt(easy_, option, value); }

  long StatusCode() const {
    long status = 0;
    session_.curl.easy_getinfo(easy_, CURLINFO_RESPONSE_CODE, &status);
    return status;
  }

  static std::size_t Receive(char* data, std::size_t /*one*/, std::size_t size, void* self) {
    Exchange& exchange = *static_cast<Exchange*>(self);
    Bytes& body = exchange.answer_.body;
    const std::uint64_t limit =
        exchange.StatusCode() >= 300 ? kLongestRefusal : exchange.request_.limit.bytes;
    curl_off_t stated = -1;
    exchange.session_.curl.easy_getinfo(exchange.easy_, CURLINFO_CONTENT_LENGTH_DOWNLOAD_T, &stated);
    if (body.size() + size > limit || std::cmp_greater(stated, limit)) return 0;
    if (stated > 0) body.reserve(static_cast<std::size_t>(stated));
    body.insert(body.end(), reinterpret_cast<std::uint8_t*>(data),
                reinterpret_cast<std::uint8_t*>(data) + size);
    if (exchange.request_.moved && exchange.StatusCode() < 300) *exchange.request_.moved += size;
    return size;
  }

  static std::size_t Send(char* data, std::size_t /*one*/, std::size_t room, void* self) {
    Exchange& exchange = *static_cast<Exchange*>(self);
    const std::size_t size = std::min(room, exchange.request_.body->size() - exchange.sent_);
    std::copy_n(exchange.request_.body->data() + std::exchange(exchange.sent_, exchange.sent_ + size), size,
                reinterpret_cast<std::uint8_t*>(data));
    if (exchange.request_.moved) *exchange.request_.moved += size;
    return size;
  }

  /// When a connection that was kept open turns out to have closed.
  static int Rewind(void* self, curl_off_t offset, int /*from_the_start*/) {
    static_cast<Exchange*>(self)->sent_ = static_cast<std::size_t>(offset);
    return CURL_SEEKFUNC_OK;
  }

  const Session& session_;
  CURL* easy_;
  HttpRequest request_;
  Done done_;
  HttpAnswer answer_;
  std::size_t sent_ = 0;
};

HttpClient::HttpClient(HttpAccess access) : access_(std::move(access)) {}

HttpClient::~HttpClient() {
  if (!session_) return;
  is_stopping_ = true;
  session_->curl.multi_wakeup(session_->multi);
  thread_.join();
}

void HttpClient::Start(HttpRequest request, Done done) {
  const Result<Curl>& curl = LoadCurl();
  if (!curl) return done({HttpAnswer::Fault::kNetwork, curl.GetError().message});
  const std::lock_guard lock(mutex_);
  waiting_.emplace_back(std::move(request), std::move(done));
  if (session_) return (void)curl->multi_wakeup(session_->multi);
  session_ = std::make_unique<Session>(*curl, access_);
  thread_ = std::thread([this] { Run(); });
}

HttpAnswer HttpClient::Fetch(HttpRequest request) {
  const auto answer = std::make_shared<std::promise<HttpAnswer>>();
  Start(std::move(request), [answer](HttpAnswer got) { answer->set_value(std::move(got)); });
  return answer->get_future().get();
}

void HttpClient::Run() {
  const Curl& curl = session_->curl;
  std::list<Exchange> exchanges;
  while (!is_stopping_) {
    std::unique_lock lock(mutex_);
    std::list<std::pair<HttpRequest, Done>> fresh = std::exchange(waiting_, {});
    lock.unlock();
    for (auto& [request, done] : fresh)
      exchanges.emplace_back(*session_, access_, std::move(request), std::move(done));
    exchanges.remove_if([](const Exchange& each) { return each.IsCancelled(); });
    int count = 0;
    curl.multi_perform(session_->multi, &count);
    while (const CURLMsg* message = curl.multi_info_read(session_->multi, &count)) {
      const auto ended = std::ranges::find_if(
          exchanges, [&](const Exchange& each) { return each.Is(message->easy_handle); });
      ended->End(message->data.result);
      exchanges.erase(ended);
    }
    curl.multi_poll(session_->multi, nullptr, 0, kLongestPollMilliseconds, nullptr);
  }
}

std::string PercentEncoded(std::string_view text) {
  std::string encoded;
  for (const char c : text) {
    const bool is_plain = (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') ||
                          std::string_view("-._~").find(c) != std::string_view::npos;
    encoded += is_plain ? std::string(1, c) : fmt::format("%{:02X}", static_cast<unsigned char>(c));
  }
  return encoded;
}

Result<std::string> SecretHeader(std::string_view start, const std::string& secret,
                                 std::string_view variable) {
  // A secret that is read from a file often ends in a line break.
  const std::string trimmed = secret.substr(0, secret.find_last_not_of(" \r\n") + 1);
  if (std::ranges::all_of(trimmed, [](char c) { return c >= ' ' && c <= '~'; }))
    return std::string(start) + trimmed;
  return Invalid(fmt::format("{} has a line break or another odd character in it", variable),
                 "set it to the secret alone");
}

Result<std::string> CheckedServer(std::string url, std::string_view what) {
  const std::size_t host = url.starts_with("https://") ? 8 : url.starts_with("http://") ? 7 : 0;
  if (url.find_first_of("@?#") != std::string::npos)
    return Invalid(fmt::format("{} has a user, a password or a query in it", what),
                   "take that out: secrets go in the environment, as docs/teams.md says");
  if (host == 0 || host == url.size() || url[host] == '/' ||
      !std::ranges::all_of(url, [](char c) { return c > ' ' && c <= '~'; }))
    return Invalid(fmt::format("{} is not an address of a server", what),
                   "write it like https://host:port/path, with %20 for a space");
  url.erase(url.find_last_not_of('/') + 1);
  return url;
}

}  // namespace galley::remote
