#include "kinds/mesh/worker/assimp/fbx/header.h"

#include <fmt/core.h>

#include <charconv>
#include <optional>

#include "base/byte_io.h"
#include "base/try.h"

namespace galley::fbx {
namespace {

constexpr std::uint32_t kOldestVersion = 7100;
constexpr std::size_t kBinaryVersionOffset = 23;

std::optional<std::uint32_t> VersionOf(ByteSpan file) {
  std::string_view text = AsText(file);
  if (text.starts_with("Kaydara FBX Binary")) {
    if (!InBounds(kBinaryVersionOffset, sizeof(std::uint32_t), file.size())) return std::nullopt;
    return LoadAt<std::uint32_t>(file, kBinaryVersionOffset);
  }
  const std::size_t digits = text.find_first_of("0123456789", text.find("FBXVersion:"));
  if (digits == std::string_view::npos) return std::nullopt;
  text.remove_prefix(digits);
  std::uint32_t version = 0;
  std::from_chars(text.data(), text.data() + text.size(), version);
  return version;
}

}  // namespace

Result<std::uint32_t> CheckHeader(ByteSpan file) {
  const std::optional<std::uint32_t> version = VersionOf(file);
  if (!version) return Invalid("this is not an FBX file, or it is cut short", "export the model again");
  if (*version >= kOldestVersion) return *version;
  return Unsupported(
      fmt::format("the file is FBX {}, and only {} and later can be read", *version, kOldestVersion),
      "export it again as FBX 2011 or later, or as glTF");
}

}  // namespace galley::fbx
