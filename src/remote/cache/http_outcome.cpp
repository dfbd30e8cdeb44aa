#include "remote/cache/http_outcome.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.h"
#include "remote/cache/object.h"

namespace galley::remote {
namespace {

using OutcomeType = TransferOutcome::Type;

// AWS's clients retry these error codes whatever the status. S3 sends RequestTimeout with a 400.
constexpr std::array kTransientCodes = {"RequestTimeout", "RequestTimeoutException"};
constexpr std::array kThrottlingCodes = {"BandwidthLimitExceeded",
                                         "LimitExceededException",
                                         "PriorRequestNotComplete",
                                         "RequestLimitExceeded",
                                         "RequestThrottled",
                                         "RequestThrottledException",
                                         "SlowDown",
                                         "ThrottledException",
                                         "Throttling",
                                         "ThrottlingException",
                                         "TooManyRequestsException"};

constexpr std::array kWrongRegionCodes = {"IllegalLocationConstraintException", "InvalidRegion",
                                          "PermanentRedirect"};
constexpr std::array kExpiredTokenCodes = {"ExpiredToken", "ExpiredTokenException", "TokenRefreshRequired"};
constexpr std::array kInvalidTokenCodes = {"InvalidToken", "InvalidTokenId"};

/// Returns `text` if it is short and has only letters, digits and hyphens, and otherwise an empty string.
std::string PlainWord(std::string_view text) {
  constexpr std::size_t kLongestWord = 40;
  const bool is_plain = std::ranges::all_of(text, [](char c) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '-';
  });
  return std::string(is_plain && text.size() <= kLongestWord ? text : "");
}

/// The word in the first element called `name` of an S3 error. Empty if there is none.
std::string WordOfElement(std::string_view xml, std::string_view name) {
  const std::string tag = fmt::format("<{}>", name);
  const std::size_t start = xml.find(tag);
  if (start == std::string_view::npos) return {};
  xml.remove_prefix(start + tag.size());
  return PlainWord(xml.substr(0, xml.find('<')));
}

/// An answer whose status is not a success.
struct Refusal {
  explicit Refusal(const HttpAnswer& answer)
      : status(answer.status),
        code(WordOfElement(AsText(answer.body), "Code")),
        region(answer.bucket_region.empty() ? WordOfElement(AsText(answer.body), "Region")
                                            : PlainWord(answer.bucket_region)) {}

  bool HasOneOf(std::span<const char* const> codes) const {
    return std::ranges::any_of(codes, [&](const char* each) { return code == each; });
  }

  /// `why` is followed by the status and the code, as in "is full (HTTP 507 XMinioStorageFull)".
  TransferOutcome As(OutcomeType type, std::string_view why, std::string help) const {
    return {type,
            {},
            fmt::format("{} (HTTP {}{}{})", why, status, code.empty() ? "" : " ", code),
            std::move(help)};
  }

  long status;
  std::string code;    ///< S3's error code, or empty.
  std::string region;  ///< The region that S3 says the bucket is in, or empty.
};

std::optional<TransferOutcome> AsPassingFault(const Refusal& refusal) {
  if (refusal.HasOneOf(kThrottlingCodes) || refusal.status == 429 || refusal.status == 509)
    return refusal.As(OutcomeType::kThrottled, "asks for fewer requests", "raise its limit on requests");
  if (refusal.HasOneOf(kTransientCodes) || refusal.status == 408)
    return refusal.As(OutcomeType::kServerFault, "times out", "check the network between here and there");
  // 501 and 505 mean that the server will never understand the request.
  if (refusal.status >= 500 && refusal.status != 501 && refusal.status != 505)
    return refusal.As(OutcomeType::kServerFault, "fails", "see its log. It may be full or overloaded");
  return std::nullopt;
}

std::optional<TransferOutcome> AsWrongRegion(const Refusal& refusal, const AccessHints& hints) {
  if (hints.region.empty()) return std::nullopt;
  // S3 also names the bucket's region in errors that have another cause, such as a denied access.
  const bool may_be_of_region = refusal.status / 100 == 3 || refusal.code == "AuthorizationHeaderMalformed" ||
                                refusal.HasOneOf(kWrongRegionCodes);
  if (may_be_of_region && !refusal.region.empty() && refusal.region != hints.region)
    return refusal.As(OutcomeType::kLastingFault,
                      fmt::format("is in the region {}, not {}", refusal.region, hints.region),
                      "set AWS_REGION to " + refusal.region);
  if (!refusal.HasOneOf(kWrongRegionCodes)) return std::nullopt;
  return refusal.As(OutcomeType::kLastingFault, "is not in the region " + hints.region,
                    "set AWS_REGION to the bucket's region, and check any AWS_ENDPOINT_URL");
}

std::optional<TransferOutcome> AsBadCredentials(const Refusal& refusal, const HttpAnswer& answer) {
  constexpr const char* kRenewHelp =
      "sign in again, and set AWS_ACCESS_KEY_ID, AWS_SECRET_ACCESS_KEY and AWS_SESSION_TOKEN to the new "
      "values";
  if (refusal.HasOneOf(kExpiredTokenCodes))
    return refusal.As(OutcomeType::kLastingFault, "says that the session token has expired", kRenewHelp);
  if (refusal.HasOneOf(kInvalidTokenCodes))
    return refusal.As(OutcomeType::kLastingFault, "says that the session token is not valid", kRenewHelp);
  if (refusal.code == "RequestTimeTooSkewed")
    return refusal.As(OutcomeType::kLastingFault, "says that this machine's clock is wrong", "set the clock");
  // A server that takes bearer tokens gives its reason in the header WWW-Authenticate.
  if (refusal.status == 401 && AsciiLower(answer.challenge).find("expired") != std::string::npos)
    return refusal.As(OutcomeType::kLastingFault, "says that the token has expired",
                      "set GALLEY_CACHE_TOKEN to a new token");
  return std::nullopt;
}

TransferOutcome OutcomeOfRefusal(const HttpAnswer& answer, Transfer::Type type, const AccessHints& hints) {
  const Refusal refusal(answer);
  const bool is_upload = type == Transfer::Type::kUpload;
  if (refusal.status == 404 && !is_upload && refusal.code != "NoSuchBucket") return {OutcomeType::kAbsent};
  // A probe asks for the first bytes, which an empty file does not have.
  if (refusal.status == 416 && type == Transfer::Type::kProbe) return {OutcomeType::kAbsent};
  if (is_upload && (refusal.status == 413 || refusal.code == "EntityTooLarge"))
    return refusal.As(OutcomeType::kTooLarge, "refuses large files",
                      "raise its limit: for nginx, client_max_body_size 0");
  if (refusal.status == 507)
    return refusal.As(OutcomeType::kLastingFault, "is full", "delete its oldest files");
  if (std::optional<TransferOutcome> passing = AsPassingFault(refusal)) {
    // MinIO answers SlowDownRead for an object that it finds damaged, and asks for a long wait. Leaving the
    // whole cache alone for that long would keep the object from ever being replaced.
    if (refusal.code != "SlowDownRead") passing->retry_after = answer.retry_after;
    return *std::move(passing);
  }
  if (std::optional<TransferOutcome> region = AsWrongRegion(refusal, hints)) return *std::move(region);
  if (std::optional<TransferOutcome> denied = AsBadCredentials(refusal, answer)) return *std::move(denied);
  const bool is_denied = refusal.status == 401 || refusal.status == 403;
  return refusal.As(OutcomeType::kLastingFault, is_upload ? "refuses uploads" : "refuses downloads",
                    (is_denied ? "check " + hints.secrets : "check its address") +
                        (is_upload ? ", or use --cache-mode read-only" : ""));
}

bool IsWebPage(std::string_view body) {
  body.remove_prefix(std::min(body.find_first_not_of(" \r\n"), body.size()));
  return body.starts_with("<html") || body.starts_with("<!DOCTYPE") || body.starts_with("<!doctype");
}

}  // namespace

TransferOutcome OutcomeOfAnswer(HttpAnswer answer, Transfer::Type type, const AccessHints& hints) {
  using enum TransferOutcome::Type;
  using Fault = HttpAnswer::Fault;
  const bool is_upload = type == Transfer::Type::kUpload;
  if (answer.fault == Fault::kTooLarge) return {is_upload ? kDone : kAbsent};
  if (answer.fault == Fault::kCertificate)
    return {kLastingFault,
            {},
            "is not trusted (" + answer.why + ')',
            "set GALLEY_CACHE_CA to the file of its authority's certificate"};
  if (answer.fault == Fault::kNetwork && answer.status / 100 == 2 && !is_upload)
    return {kServerFault, {}, "breaks off (" + answer.why + ')', "see its log"};
  if (answer.fault == Fault::kNetwork)
    return {kUnreachable,
            {},
            "cannot be reached (" + answer.why + ')',
            "check its address, and that it is running"};
  if (answer.status / 100 != 2) return OutcomeOfRefusal(answer, type, hints);
  if (!is_upload && IsWebPage(AsText(answer.body)))
    return {kLastingFault,
            {},
            "answers with a web page",
            "check its address, and that no login page is in the way"};
  if (type == Transfer::Type::kProbe) return {StartsAsObject(answer.body) ? kDone : kAbsent};
  return {kDone, std::move(answer.body)};
}

}  // namespace galley::remote
