#include "base/text.h"

#include <algorithm>
#include <array>
#include <cstdint>
#include <numeric>
#include <vector>

namespace galley {
namespace {

/// The length of the character that `text` starts with, or zero if it is malformed (RFC 3629, section 4).
std::size_t CharacterLength(std::string_view text) {
  const auto lead = static_cast<std::uint8_t>(text[0]);
  if (lead < 0x80) return 1;
  if (lead < 0xc2 || lead > 0xf4) return 0;
  const std::size_t length = lead < 0xe0 ? 2 : lead < 0xf0 ? 3 : 4;
  if (text.size() < length) return 0;
  const auto second = static_cast<std::uint8_t>(text[1]);
  if (second < (lead == 0xe0 ? 0xa0 : lead == 0xf0 ? 0x90 : 0x80)) return 0;
  if (second > (lead == 0xed ? 0x9f : lead == 0xf4 ? 0x8f : 0xbf)) return 0;
  for (std::size_t i = 2; i < length; ++i) {
    if ((static_cast<std::uint8_t>(text[i]) & 0xc0U) != 0x80) return 0;
  }
  return length;
}

std::size_t EditDistance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), std::size_t{0});
  for (const char letter : a) {
    std::size_t diagonal = row[0]++;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      const std::size_t replaced = diagonal + (letter == b[j - 1] ? 0 : 1);
      diagonal = row[j];
      row[j] = std::min({replaced, row[j] + 1, row[j - 1] + 1});
    }
  }
  return row.back();
}

bool IsUpper(char c) {
  return c >= 'A' && c <= 'Z';
}

/// Bytes beyond ASCII count as letters, so that the last letter of "jardín" is not the word "n".
bool IsLower(char c) {
  return (c >= 'a' && c <= 'z') || static_cast<unsigned char>(c) >= 0x80;
}

/// Words end at anything but a letter, and at a change of case as in "brickNormal" and "AOMap".
std::size_t WordLength(std::string_view text) {
  std::size_t end = 0;
  while (end < text.size() && IsUpper(text[end])) ++end;
  if (end > 1 && end < text.size() && IsLower(text[end])) return end - 1;
  while (end < text.size() && IsLower(text[end])) ++end;
  return end;
}

}  // namespace

std::string AsciiLower(std::string_view text) {
  std::string lower(text);
  for (char& c : lower) {
    if (c >= 'A' && c <= 'Z') c = static_cast<char>(c - 'A' + 'a');
  }
  return lower;
}

bool IsAscii(std::string_view text) {
  return std::all_of(text.begin(), text.end(), [](char c) { return static_cast<std::uint8_t>(c) < 0x80; });
}

std::string_view WithoutBom(std::string_view text) {
  return text.starts_with("\xef\xbb\xbf") ? text.substr(3) : text;
}

bool LooksLikeUtf16(std::string_view text) {
  if (text.starts_with("\xff\xfe") || text.starts_with("\xfe\xff")) return true;
  return text.size() >= 4 && (text[0] == 0) != (text[1] == 0) && (text[0] == 0) == (text[2] == 0) &&
         (text[1] == 0) == (text[3] == 0);
}

std::string ValidUtf8(std::string_view text) {
  std::string valid;
  while (!text.empty()) {
    const std::size_t length = CharacterLength(text);
    valid += length == 0 ? "\xef\xbf\xbd" : text.substr(0, length);
    text.remove_prefix(std::max<std::size_t>(length, 1));
  }
  return valid;
}

void AppendUtf8(char32_t character, std::string& text) {
  constexpr std::array<unsigned, 4> kLeads = {0x00, 0xC0, 0xE0, 0xF0};
  unsigned trailing = 0;
  for (const char32_t first : {U'\x80', U'\x800', U'\x10000'}) trailing += character >= first ? 1 : 0;
  text += static_cast<char>(kLeads.at(trailing) | character >> 6 * trailing);
  while (trailing-- > 0) text += static_cast<char>(0x80U | (character >> 6 * trailing & 0x3FU));
}

std::vector<std::string_view> TrimmedLines(std::string_view text) {
  constexpr std::string_view kBlanks = " \t\r";
  std::vector<std::string_view> lines;
  for (text = WithoutBom(text); !text.empty();) {
    std::string_view line = text.substr(0, text.find('\n'));
    text.remove_prefix(std::min(line.size() + 1, text.size()));
    line.remove_prefix(std::min(line.find_first_not_of(kBlanks), line.size()));
    lines.push_back(line.substr(0, line.find_last_not_of(kBlanks) + 1));
  }
  return lines;
}

std::string Nearest(std::string_view word, std::span<const std::string> candidates) {
  const std::string lower = AsciiLower(word);
  std::string nearest;
  std::size_t fewest = SIZE_MAX;
  for (const std::string& candidate : candidates) {
    const bool is_abbreviated = lower.size() >= 3 && AsciiLower(candidate).starts_with(lower);
    const std::size_t edits =
        std::min(EditDistance(lower, AsciiLower(candidate)), is_abbreviated ? 2 : SIZE_MAX);
    if (edits < fewest) {
      fewest = edits;
      nearest = candidate;
    }
  }
  return nearest;
}

std::vector<std::string_view> WordsOfName(std::string_view name) {
  const auto is_digit = [&](std::size_t at) {
    return at < name.size() && name[at] >= '0' && name[at] <= '9';
  };
  std::vector<std::string_view> words;
  for (std::size_t at = 0; at < name.size();) {
    const std::size_t length = WordLength(name.substr(at));
    const int digits_beside = (is_digit(at - 1) ? 1 : 0) + (is_digit(at + length) ? 1 : 0);
    if (length > 0 && digits_beside < (length == 1 ? 1 : length <= 3 ? 2 : 3))
      words.push_back(name.substr(at, length));
    at += std::max<std::size_t>(length, 1);
  }
  return words;
}

}  // namespace galley
