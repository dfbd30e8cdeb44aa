#pragma once

#include "dashboard/http/server.h"
#include "galley/bytes.h"
#include "galley/result.h"
#include "reports/diagnostics.h"

namespace galley::dashboard {

using reports::Json;

HttpResponse JsonResponse(const Json& json);

/// For a picture whose address names its content, so that the browser may keep it.
HttpResponse PngResponse(ByteSpan png);

/// JSON with `message` and `help`.
HttpResponse ErrorResponse(HttpStatus status, std::string_view message, std::string_view help = {});
HttpResponse ErrorResponse(const Error& error);

/// One of the page's own files, which are built in. Nothing if `path` names none.
std::optional<HttpResponse> PageResponse(std::string_view path);

/// Changes whenever any of them does.
std::string PageVersion();

}  // namespace galley::dashboard
