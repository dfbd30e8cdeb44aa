#include "kinds/mesh/gltf/uri.h"

#include <fmt/core.h>

#include <array>

#include "base/hex.h"
#include "base/text.h"

namespace galley::mesh::gltf {
namespace {

constexpr std::uint8_t kNotADigit = 0xff;

constexpr std::array<std::uint8_t, 256> kBase64Digits = [] {
  constexpr std::string_view kAlphabet = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  std::array<std::uint8_t, 256> digits{};
  digits.fill(kNotADigit);
  for (std::uint8_t i = 0; i < 64; ++i) digits[static_cast<std::uint8_t>(kAlphabet[i])] = i;
  return digits;
}();

std::optional<Bytes> DecodeBase64(std::string_view text) {
  while (text.ends_with('=')) text.remove_suffix(1);
  if (text.size() % 4 == 1) return std::nullopt;
  Bytes bytes;
  bytes.reserve(text.size() / 4 * 3 + 2);
  std::uint32_t pending = 0;
  unsigned pending_bits = 0;
  for (const std::uint8_t c : AsBytes(text)) {
    if (kBase64Digits[c] == kNotADigit) return std::nullopt;
    pending = (pending << 6U) | kBase64Digits[c];
    pending_bits += 6;
    if (pending_bits < 8) continue;
    pending_bits -= 8;
    bytes.push_back(static_cast<std::uint8_t>(pending >> pending_bits));
  }
  return bytes;
}

}  // namespace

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
