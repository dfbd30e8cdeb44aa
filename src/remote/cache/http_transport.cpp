#include <fmt/core.h>

#include <algorithm>

#include "remote/cache/transport.h"

namespace galley::remote {
namespace {

/// Such as "403 SignatureDoesNotMatch". The rest of an S3 error may quote the request, and so is left out.
std::string StatusText(const HttpAnswer& answer) {
  const std::string_view body = AsText(answer.body);
  const std::size_t tag = body.find("<Code>");
  const std::string_view rest = tag == std::string_view::npos ? "" : body.substr(tag + 6, 40);
  const auto is_letter = [](char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); };
  const std::string code(rest.begin(), std::ranges::find_if_not(rest, is_letter));
  return fmt::format("HTTP {}{}{}", answer.status, code.empty() ? "" : " ", code);
}

bool IsWebPage(std::string_view body) {
  body.remove_prefix(std::min(body.find_first_not_of(" \r\n"), body.size()));
  return body.starts_with("<html") || body.starts_with("<!DOCTYPE") || body.starts_with("<!doctype");
}

TransferOutcome Judge(HttpAnswer answer, bool is_upload, const std::string& secrets) {
  using enum TransferOutcome::Type;
  using Fault = HttpAnswer::Fault;
  if (answer.fault == Fault::kTooLarge) return {is_upload ? kDone : kAbsent};
  if (answer.fault == Fault::kCertificate)
    return {kLastingFault,
            {},
            "is not trusted (" + answer.why + ')',
            "set GALLEY_CACHE_CA to the file of its authority's certificate"};
  if (answer.fault == Fault::kNetwork && answer.status == 200 && !is_upload)
    return {kBadAnswer, {}, "breaks off (" + answer.why + ')', "see its log"};
  if (answer.fault == Fault::kNetwork)
    return {kPassingFault,
            {},
            "cannot be reached (" + answer.why + ')',
            "check its address, and that it is running"};
  if (answer.status / 100 == 2 && !is_upload && IsWebPage(AsText(answer.body)))
    return {kLastingFault,
            {},
            "answers with a web page",
            "check its address, and that no login page is in the way"};
  if (answer.status / 100 == 2) return {kDone, std::move(answer.body)};

  const std::string status = StatusText(answer);
  if (answer.status == 404 && !is_upload && !status.ends_with("NoSuchBucket")) return {kAbsent};
  if (answer.status == 413)
    return {kTooLarge,
            {},
            "refuses large files (" + status + ')',
            "raise its limit: for nginx, client_max_body_size 0"};
  if (answer.status == 507) return {kLastingFault, {}, "is full (" + status + ')', "delete its oldest files"};
  if (answer.status >= 500 || answer.status == 408 || answer.status == 429)
    return {is_upload ? kPassingFault : kBadAnswer,
            {},
            "fails (" + status + ')',
            "see its log. It may be full or overloaded"};
  const bool is_denied = answer.status == 401 || answer.status == 403;
  return {kLastingFault,
          {},
          fmt::format("refuses {} ({})", is_upload ? "uploads" : "downloads", status),
          (is_denied ? "check " + secrets : "check its address") +
              (is_upload ? ", or use --cache-mode read-only" : "")};
}

class HttpTransport final : public Transport {
 public:
  HttpTransport(std::string url, HttpAccess access, std::string secrets)
      : url_(std::move(url)), secrets_(std::move(secrets)), client_(std::move(access)) {}

  void Start(Transfer transfer, Done done) override {
    const bool is_upload = transfer.body != nullptr;
    client_.Start({is_upload ? "PUT" : "GET",
                   url_ + '/' + transfer.path,
                   transfer.body,
                   transfer.limit,
                   {},
                   transfer.moved,
                   transfer.is_cancelled},
                  [this, is_upload, done = std::move(done)](HttpAnswer answer) {
                    done(Judge(std::move(answer), is_upload, secrets_));
                  });
  }

 private:
  std::string url_;
  std::string secrets_;
  HttpClient client_;
};

}  // namespace

std::unique_ptr<Transport> MakeHttpTransport(std::string url, HttpAccess access, std::string secrets) {
  return std::make_unique<HttpTransport>(std::move(url), std::move(access), std::move(secrets));
}

}  // namespace galley::remote
