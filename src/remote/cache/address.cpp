#include "remote/cache/address.h"

#include <fmt/core.h>

#include <charconv>

#include "base/try.h"
#include "platform/files.h"
#include "platform/system.h"

namespace galley::remote {
namespace {

std::string FirstVariable(std::initializer_list<const char*> names, const char* otherwise = "") {
  for (const char* name : names) {
    if (std::optional<std::string> value = EnvironmentVariable(name)) return *std::move(value);
  }
  return otherwise;
}

std::string PercentDecoded(std::string_view text) {
  std::string decoded;
  for (std::size_t at = 0; at < text.size(); ++at) {
    std::uint8_t byte = 0;
    const char* digits = text.data() + at + 1;
    const bool is_escape = text[at] == '%' && at + 2 < text.size() &&
                           std::from_chars(digits, digits + 2, byte, 16).ptr == digits + 2;
    decoded += is_escape ? static_cast<char>(byte) : text[at];
    at += is_escape ? 2 : 0;
  }
  return decoded;
}

Result<std::unique_ptr<Transport>> OpenHttp(const std::string& url) {
  GALLEY_ASSIGN(std::string server, CheckedServer(url, "the cache's URL"));
  HttpAccess access{.ca_file = FirstVariable({"GALLEY_CACHE_CA", "SSL_CERT_FILE"})};
  if (const std::optional<std::string> token = EnvironmentVariable("GALLEY_CACHE_TOKEN")) {
    GALLEY_ASSIGN(access.headers.emplace_back(),
                  SecretHeader("Authorization: Bearer ", *token, "GALLEY_CACHE_TOKEN"));
  }
  return MakeHttpTransport(std::move(server), std::move(access), {"GALLEY_CACHE_TOKEN"});
}

/// `place` is a bucket, then any prefix.
Result<std::string> S3Server(std::string_view place, const std::string& region) {
  constexpr std::string_view kPlain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-._/";
  if (place.empty() || place.starts_with('/') || place.find_first_not_of(kPlain) != std::string_view::npos ||
      place.find("//") != std::string_view::npos)
    return Invalid("the cache's URL is not like s3://bucket/prefix",
                   "use only letters, digits and -._ there. Secrets go in the AWS_ variables");
  if (const std::string endpoint = FirstVariable({"AWS_ENDPOINT_URL_S3", "AWS_ENDPOINT_URL"});
      !endpoint.empty()) {
    GALLEY_ASSIGN(const std::string server, CheckedServer(endpoint, "AWS_ENDPOINT_URL"));
    return CheckedServer(fmt::format("{}/{}", server, place), "the cache's URL");
  }
  // Amazon's certificate does not cover a host name with the dots of a bucket's in it.
  const std::string_view bucket = place.substr(0, place.find('/'));
  return CheckedServer(
      bucket.find('.') != std::string_view::npos
          ? fmt::format("https://s3.{}.amazonaws.com/{}", region, place)
          : fmt::format("https://{}.s3.{}.amazonaws.com{}", bucket, region, place.substr(bucket.size())),
      "AWS_REGION");
}

Result<std::unique_ptr<Transport>> OpenS3(std::string_view place) {
  const std::string region = FirstVariable({"AWS_REGION", "AWS_DEFAULT_REGION"}, "us-east-1");
  GALLEY_ASSIGN(std::string server, S3Server(place, region));
  HttpAccess access{.ca_file = FirstVariable({"GALLEY_CACHE_CA", "AWS_CA_BUNDLE", "SSL_CERT_FILE"})};
  if (const std::optional<std::string> key_id = EnvironmentVariable("AWS_ACCESS_KEY_ID")) {
    access.signature = fmt::format("aws:amz:{}:s3", region);
    GALLEY_ASSIGN(access.key_id, SecretHeader("", *key_id, "AWS_ACCESS_KEY_ID"));
    GALLEY_ASSIGN(access.key_secret,
                  SecretHeader("", FirstVariable({"AWS_SECRET_ACCESS_KEY"}), "AWS_SECRET_ACCESS_KEY"));
    // Each object carries its own hash.
    access.headers.emplace_back("x-amz-content-sha256: UNSIGNED-PAYLOAD");
    if (const std::optional<std::string> token = EnvironmentVariable("AWS_SESSION_TOKEN")) {
      GALLEY_ASSIGN(access.headers.emplace_back(),
                    SecretHeader("x-amz-security-token: ", *token, "AWS_SESSION_TOKEN"));
    }
  }
  return MakeHttpTransport(
      std::move(server), std::move(access),
      {"AWS_ACCESS_KEY_ID, AWS_SECRET_ACCESS_KEY and AWS_REGION, and that the key may list the bucket",
       region});
}

Result<std::unique_ptr<Transport>> OpenTransport(const std::string& url, const DiskPath& start,
                                                 bool is_writable) {
  const std::size_t mark = url.find("://");
  const std::string scheme = mark == std::string::npos ? "" : url.substr(0, mark);
  if (scheme == "http" || scheme == "https") return OpenHttp(url);
  if (scheme == "s3") return OpenS3(std::string_view(url).substr(mark + 3));
  std::string path = scheme.empty() ? url : PercentDecoded(url.substr(mark + 3));
  // A drive comes after the slash in a URL, as in file:///C:/cache.
  if (!scheme.empty() && path.starts_with('/') && DiskPath(path.substr(1)).Root().ends_with(":/"))
    path.erase(0, 1);
  while (path.ends_with('/') && path != DiskPath(path).Root()) path.pop_back();
  const bool is_absolute = DiskPath(path).IsAbsolute();
  // Such as "host:80/cache" or "~/cache", which nobody means as a folder of that name.
  const bool is_odd = url.find(':') < url.find('/') || url.starts_with('~');
  if (scheme.empty() ? is_absolute || !is_odd : scheme == "file" && is_absolute)
    return MakeFolderTransport(is_absolute ? DiskPath(path) : start / path, is_writable);
  return Invalid("the cache's URL is of no kind that galley knows",
                 "start it with file:///, http://, https:// or s3://, or give a folder's path, with no ~");
}

}  // namespace

Result<std::optional<CacheAddress>> ResolveCache(const CacheChoice& choice, const CacheConfig& config,
                                                 const DiskPath& project) {
  const std::string given = !choice.url.empty() ? choice.url : FirstVariable({"GALLEY_CACHE"});
  const std::string url = !given.empty() ? given : config.url;
  if (url.empty() || url == "off") return std::optional<CacheAddress>();
  const std::string mode =
      !choice.mode.empty() ? choice.mode : FirstVariable({"GALLEY_CACHE_MODE"}, config.mode.c_str());
  if (!mode.empty()) GALLEY_TRY(CheckCacheMode(mode));
  CacheAddress address{url, mode != "read-only", config.timeout};
  // A folder is known by its absolute path, which is the same wherever galley is started.
  const DiskPath start = given.empty() ? project : DiskPath(".");
  const Result<DiskPath> absolute = RealPath(start);
  GALLEY_ASSIGN(address.transport, OpenTransport(url, absolute ? *absolute : start, address.is_writable));
  return std::optional(std::move(address));
}

}  // namespace galley::remote
