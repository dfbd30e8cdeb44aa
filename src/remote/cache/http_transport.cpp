#include "remote/cache/http_outcome.h"
#include "remote/cache/object.h"

namespace galley::remote {
namespace {

class HttpTransport final : public Transport {
 public:
  HttpTransport(std::string url, HttpAccess access, AccessHints hints)
      : url_(std::move(url)), hints_(std::move(hints)), client_(std::move(access)) {}

  std::string Location() const override { return url_; }

  void Start(Transfer transfer, Done done) override {
    // A probe is a GET of the first bytes and not a HEAD, because S3 explains an error only in a body.
    const bool is_probe = transfer.type == Transfer::Type::kProbe;
    client_.Start({.method = transfer.type == Transfer::Type::kUpload ? "PUT" : "GET",
                   .url = url_ + '/' + transfer.path,
                   .body = transfer.body,
                   .limit = is_probe ? kObjectHeaderSize : transfer.limit,
                   .wants_only_start = is_probe,
                   .moved = transfer.moved,
                   .is_cancelled = transfer.is_cancelled},
                  [this, type = transfer.type, done = std::move(done)](HttpAnswer answer) {
                    done(OutcomeOfAnswer(std::move(answer), type, hints_));
                  });
  }

 private:
  std::string url_;
  AccessHints hints_;
  HttpClient client_;
};

}  // namespace

std::unique_ptr<Transport> MakeHttpTransport(std::string url, HttpAccess access, AccessHints hints) {
  return std::make_unique<HttpTransport>(std::move(url), std::move(access), std::move(hints));
}

}  // namespace galley::remote
