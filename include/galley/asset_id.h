// The two ways to ask for an asset, by id and by name, and the name of its kind.
#pragma once

#include <array>
#include <compare>
#include <cstdint>
#include <cstring>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

namespace galley {

/// A UUID that the pipeline gives an asset once. It survives edits, moves and reimports.
struct AssetId {
  std::array<std::uint8_t, 16> bytes{};

  /// Parses text of the form `xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx`, in either letter case.
  static std::optional<AssetId> Parse(std::string_view text);
  std::string ToString() const;
  bool IsNil() const { return *this == AssetId{}; }

  friend auto operator<=>(const AssetId&, const AssetId&) = default;
};

/// The hash of an asset's name: 64-bit FNV-1a of its UTF-8 bytes.
struct AssetName {
  std::uint64_t hash = 0;

  static constexpr AssetName Of(std::string_view name) {
    return AssetName{0xcbf29ce484222325U}.Extended(name);
  }

  /// Returns the hash of this name followed by `suffix`, such as "#material/Wood".
  constexpr AssetName Extended(std::string_view suffix) const {
    std::uint64_t value = hash;
    for (const char c : suffix) value = (value ^ static_cast<std::uint8_t>(c)) * 0x100000001b3U;
    return {value};
  }

  friend constexpr auto operator<=>(AssetName, AssetName) = default;
};

/// A name's hash along with its text, so that an error can say what was asked for.
struct SpeltName : AssetName {
  explicit constexpr SpeltName(std::string_view name) : AssetName(Of(name)), text(name) {}

  std::string_view text;
};

/// Hashes an asset's name at compile time: `assets.Load(AID("props/crate.gltf"))`.
consteval SpeltName AID(std::string_view name) {
  return SpeltName(name);
}

/// The type of an asset, such as "texture". A kind exists once a cooker is registered under its name.
class Kind {
 public:
  Kind() = default;
  explicit Kind(std::string_view name) : name_(name) {}

  const std::string& Name() const { return name_; }

  friend auto operator<=>(const Kind&, const Kind&) = default;

 private:
  std::string name_;
};

}  // namespace galley

template <>
struct std::hash<galley::AssetId> {
  std::size_t operator()(const galley::AssetId& id) const noexcept {
    std::array<std::uint64_t, 2> halves{};
    std::memcpy(halves.data(), id.bytes.data(), sizeof(halves));
    return static_cast<std::size_t>(halves[0] ^ halves[1]);
  }
};
