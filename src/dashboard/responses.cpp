#include "dashboard/responses.h"

#include <page_files.h>

#include <nlohmann/json.hpp>

#include "base/hash.h"

namespace galley::dashboard {
namespace {

std::string ContentTypeOf(std::string_view name) {
  if (name.ends_with(".html")) return "text/html; charset=utf-8";
  if (name.ends_with(".css")) return "text/css; charset=utf-8";
  return name.ends_with(".js") ? "text/javascript; charset=utf-8" : "image/svg+xml";
}

}  // namespace

HttpResponse JsonResponse(const Json& json) {
  return {HttpStatus::kOk, "application/json", reports::Dump(json)};
}

HttpResponse PngResponse(ByteSpan png) {
  return {
      HttpStatus::kOk, "image/png", std::string(AsText(png)), {{"Cache-Control", "private, max-age=3600"}}};
}

HttpResponse ErrorResponse(HttpStatus status, std::string_view message, std::string_view help) {
  HttpResponse response = JsonResponse({{"message", message}, {"help", help}});
  response.status = status;
  return response;
}

HttpResponse ErrorResponse(const Error& error) {
  return ErrorResponse(error.code == ErrorCode::kNotFound ? HttpStatus::kNotFound : HttpStatus::kCannotDo,
                       error.message, error.help);
}

std::optional<HttpResponse> PageResponse(std::string_view path) {
  if (!path.starts_with('/')) return std::nullopt;
  const std::string_view name = path == "/" ? "index.html" : path.substr(1);
  for (const PageFile& file : kPageFiles) {
    if (file.name == name)
      return HttpResponse{HttpStatus::kOk, ContentTypeOf(name), std::string(AsText(file.bytes))};
  }
  return std::nullopt;
}

std::string PageVersion() {
  std::string hashes;
  for (const PageFile& file : kPageFiles) hashes += Hash::Of(file.bytes).ToString();
  return Hash::Of(hashes).ToString();
}

}  // namespace galley::dashboard
