#include "kinds/mesh/gltf/uri.h"

#include <fmt/core.h>

#include "base/base64.h"
#include "base/hex.h"
#include "base/text.h"

namespace galley::mesh::gltf {

std::string PercentDecoded(std::string_view uri) {
  std::string decoded;
  for (std::size_t at = uri.find('%'); at != std::string_view::npos; at = uri.find('%')) {
    decoded += uri.substr(0, at);
    std::uint8_t byte = 0;
    const bool escaped = FromHex(uri.substr(at + 1, 2), {&byte, 1}) && byte != 0;
    decoded += escaped ? static_cast<char>(byte) : '%';
    uri.remove_prefix(at + (escaped ? 3 : 1));
  }
  return decoded += uri;
}

std::string PercentEncoded(std::string_view path) {
  constexpr std::string_view kPlain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-._~/";
  std::string uri;
  for (const char c : path)
    uri += kPlain.find(c) != std::string_view::npos ? std::string(1, c)
                                                    : fmt::format("%{:02X}", static_cast<std::uint8_t>(c));
  return uri;
}

bool IsDataUri(std::string_view uri) {
  return AsciiLower(uri.substr(0, 5)) == "data:";
}

std::optional<Bytes> DecodeDataUri(std::string_view uri) {
  const std::size_t comma = uri.find(',');
  if (comma == std::string_view::npos || !AsciiLower(uri.substr(0, comma)).ends_with(";base64"))
    return std::nullopt;
  return DecodeBase64(PercentDecoded(uri.substr(comma + 1)));
}

}  // namespace galley::mesh::gltf
