#include "remote/http/client.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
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

/// True for a character that has no special meaning anywhere in a URL.
bool IsUnreserved(char c) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') ||
         std::string_view("-._~").find(c) != std::string_view::npos;
}

}  // namespace

struct HttpClient::Session {
  Session(const Curl& library, const HttpAccess& access) : curl(library), multi(library.multi_init()) {
    curl.multi_setopt(multi, CURLMOPT_MAXCONNECTS, kMostIdleConnections);
    for (const std::string& header : access.headers) headers = curl.slist_append(headers, header.c_str());
    // The four fields are the host and port to match, and those to use. An empty one matches or keeps any.
    if (!access.host_to_connect_to.empty())
      routes = curl.slist_append(nullptr, fmt::format("::{}:", access.host_to_connect_to).c_str());
  }
  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;
  ~Session() {
    curl.multi_cleanup(multi);
    curl.slist_free_all(headers);
    curl.slist_free_all(routes);
  }

  const Curl& curl;
  CURLM* multi;
  curl_slist* headers = nullptr;
  curl_slist* routes = nullptr;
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
    Set(CURLOPT_CONNECT_TO, session.routes);
    Set(CURLOPT_USERAGENT, "galley");
    Set(CURLOPT_NOSIGNAL, 1L);
    Set(CURLOPT_TIMEOUT_MS, static_cast<long>(request_.timeout.count()));
    Set(CURLOPT_BUFFERSIZE, kReceiveBuffer);
    Set(CURLOPT_WRITEFUNCTION, &Receive);
    Set(CURLOPT_WRITEDATA, this);
    if (request_.wants_only_start) Set(CURLOPT_RANGE, fmt::format("0-{}", request_.limit.bytes - 1).c_str());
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
    if (code != CURLE_OK && !is_refusal && !is_cut_) {
      const bool is_trust = code == CURLE_PEER_FAILED_VERIFICATION || code == CURLE_SSL_CACERT_BADFILE ||
                            code == CURLE_SSL_CERTPROBLEM;
      answer_.fault = code == CURLE_WRITE_ERROR ? kTooLarge : is_trust ? kCertificate : kNetwork;
      answer_.why = session_.curl.easy_strerror(code);
    }
    answer_.status = StatusCode();
    if (is_refusal) {
      answer_.retry_after = RetryAfter();
      answer_.bucket_region = Header("x-amz-bucket-region");
      answer_.challenge = Header("WWW-Authenticate");
    }
    done_(std::move(answer_));
  }

 private:
  void Set(CURLoption option, auto value) const { session_.curl.easy_setopt(easy_, option, value); }

  long StatusCode() const {
    long status = 0;
    session_.curl.easy_getinfo(easy_, CURLINFO_RESPONSE_CODE, &status);
    return status;
  }

  std::string Header(const char* name) const {
    curl_header* header = nullptr;
    const CURLHcode found = session_.curl.easy_header(easy_, name, 0, CURLH_HEADER, -1, &header);
    return found == CURLHE_OK ? header->value : "";
  }

  /// libcurl reads Retry-After, which is a count of seconds or a date. AWS's own header counts milliseconds.
  std::chrono::milliseconds RetryAfter() const {
    curl_off_t seconds = 0;
    session_.curl.easy_getinfo(easy_, CURLINFO_RETRY_AFTER, &seconds);
    const std::string text = Header("x-amz-retry-after");
    std::uint32_t milliseconds = 0;
    std::from_chars(text.data(), text.data() + text.size(), milliseconds);
    return std::max<std::chrono::milliseconds>(
        std::chrono::seconds(std::clamp<curl_off_t>(seconds, 0, INT32_MAX)),
        std::chrono::milliseconds(milliseconds));
  }

  static std::size_t Receive(char* data, std::size_t /*one*/, std::size_t size, void* self) {
    Exchange& exchange = *static_cast<Exchange*>(self);
    Bytes& body = exchange.answer_.body;
    const std::uint64_t limit =
        exchange.StatusCode() >= 300 ? kLongestRefusal : exchange.request_.limit.bytes;
    curl_off_t stated = -1;
    exchange.session_.curl.easy_getinfo(exchange.easy_, CURLINFO_CONTENT_LENGTH_DOWNLOAD_T, &stated);
    const auto* bytes = reinterpret_cast<const std::uint8_t*>(data);
    if (exchange.request_.wants_only_start) {
      // A server may ignore the range and send everything. Returning zero ends the transfer.
      exchange.is_cut_ = body.size() + size > limit;
      body.insert(body.end(), bytes, bytes + (exchange.is_cut_ ? limit - body.size() : size));
      return exchange.is_cut_ ? 0 : size;
    }
    if (body.size() + size > limit || std::cmp_greater(stated, limit)) return 0;
    if (stated > 0) body.reserve(static_cast<std::size_t>(stated));
    body.insert(body.end(), bytes, bytes + size);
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
  bool is_cut_ = false;  ///< The transfer was ended on purpose, once the start of the answer had come.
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
  for (const char c : text)
    encoded += IsUnreserved(c) ? std::string(1, c) : fmt::format("%{:02X}", static_cast<unsigned char>(c));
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

Result<std::string> UseTlsServerName(const std::string& server, const std::string& name,
                                     std::string_view variable, HttpAccess& access) {
  constexpr std::string_view kScheme = "https://";
  if (!server.starts_with(kScheme)) return server;
  if (!std::ranges::all_of(name, IsUnreserved))
    return Invalid(fmt::format("{} is not a host name", variable),
                   "set it to a name in the server's certificate, with no scheme or port");
  // libcurl checks the certificate against the URL's host, so the name takes the host's place there.
  const std::string rest = server.substr(kScheme.size());
  const std::string authority = rest.substr(0, rest.find('/'));
  // An IPv6 address is in brackets, and has colons of its own.
  const std::size_t port = authority.find(':', authority.starts_with('[') ? authority.find(']') : 0);
  access.host_to_connect_to = authority.substr(0, port);
  access.headers.push_back("Host: " + authority);
  return fmt::format("{}{}{}", kScheme, name, rest.substr(access.host_to_connect_to.size()));
}

}  // namespace galley::remote
