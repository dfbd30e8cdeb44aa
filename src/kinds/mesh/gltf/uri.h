#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "galley/bytes.h"

namespace galley::mesh::gltf {

/// Decodes each `%XX` once. Any other `%` stays, as exporters that never encode leave it.
std::string PercentDecoded(std::string_view uri);

std::string PercentEncoded(std::string_view path);

bool IsDataUri(std::string_view uri);

/// The content of a `data:` URI. Nothing if it is malformed.
std::optional<Bytes> DecodeDataUri(std::string_view uri);

}  // namespace galley::mesh::gltf
