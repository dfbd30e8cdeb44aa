#include "steps/setting_text.h"

#include <fmt/core.h>

#include <array>

namespace galley {
namespace {

template <typename Enum, std::size_t Count>
std::optional<Enum> FindSpelling(const std::array<std::string_view, Count>& spellings,
                                 std::string_view text) {
  for (std::size_t i = 0; i < Count; ++i) {
    if (spellings[i] == text) return static_cast<Enum>(i);
  }
  return std::nullopt;
}

}  // namespace

std::string_view ToString(Platform platform) {
  return kPlatformNames.at(static_cast<std::size_t>(platform));
}

std::string_view ToString(Quality quality) {
  return kQualityNames.at(static_cast<std::size_t>(quality));
}

std::optional<Platform> ParsePlatform(std::string_view text) {
  return FindSpelling<Platform>(kPlatformNames, text);
}

std::optional<Quality> ParseQuality(std::string_view text) {
  return FindSpelling<Quality>(kQualityNames, text);
}

std::string ToString(const SettingValue& value) {
  if (const auto* text = std::get_if<std::string>(&value)) return Quoted(*text);
  if (const auto* list = std::get_if<TextList>(&value)) {
    std::string items;
    for (const std::string& item : *list) items += (items.empty() ? "" : ", ") + Quoted(item);
    return '[' + items + ']';
  }
  if (const auto* flag = std::get_if<bool>(&value)) return fmt::format("{}", *flag);
  const auto* integer = std::get_if<std::int64_t>(&value);
  return integer != nullptr ? fmt::format("{}", *integer) : fmt::format("{}", std::get<double>(value));
}

std::string Quoted(std::string_view text) {
  std::string quoted = "\"";
  for (const char c : text) {
    if (static_cast<unsigned char>(c) < 0x20 || c == 0x7f) {
      quoted += fmt::format("\\u{:04X}", static_cast<int>(c));
      continue;
    }
    if (c == '"' || c == '\\') quoted += '\\';
    quoted += c;
  }
  return quoted + '"';
}

}  // namespace galley
