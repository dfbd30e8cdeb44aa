#include "galley/asset_id.h"

#include "base/hex.h"

namespace galley {
namespace {

constexpr std::array<std::size_t, 4> kDashes = {8, 13, 18, 23};

}  // namespace

std::optional<AssetId> AssetId::Parse(std::string_view text) {
  if (text.size() != 36) return std::nullopt;
  std::string digits(text);
  for (auto dash = kDashes.rbegin(); dash != kDashes.rend(); ++dash) {
    if (digits[*dash] != '-') return std::nullopt;
    digits.erase(*dash, 1);
  }
  AssetId id;
  if (!FromHex(digits, id.bytes)) return std::nullopt;
  return id;
}

std::string AssetId::ToString() const {
  std::string text = ToHex(bytes);
  for (const std::size_t dash : kDashes) text.insert(dash, 1, '-');
  return text;
}

}  // namespace galley
