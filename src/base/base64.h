#pragma once

#include <optional>
#include <string_view>

#include "galley/bytes.h"

namespace galley {

/// Returns nothing if the text is not base64. Its padding may be left out.
std::optional<Bytes> DecodeBase64(std::string_view text);

}  // namespace galley
