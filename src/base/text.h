// Text handling that no locale can change.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace galley {

std::string AsciiLower(std::string_view text);

bool IsAscii(std::string_view text);

/// `text` without a leading UTF-8 byte order mark.
std::string_view WithoutBom(std::string_view text);

/// Whether `text` starts with a UTF-16 byte order mark, or with two letters that each have a zero byte.
bool LooksLikeUtf16(std::string_view text);

/// For the help of an error that a decimal comma would explain.
inline constexpr const char* kDecimalPointHelp =
    "write each number with a point, as in 0.5, and not a decimal comma";

/// `text` as valid UTF-8, with U+FFFD for each byte that is not part of a character.
std::string ValidUtf8(std::string_view text);

void AppendUtf8(char32_t character, std::string& text);

/// Each line without blanks at either end, and the first without a byte order mark.
std::vector<std::string_view> TrimmedLines(std::string_view text);

/// The candidate that the fewest edits turn `word` into, the first on a tie, where finishing it counts as
/// two. Empty if there are none.
std::string Nearest(std::string_view word, std::span<const std::string> candidates);

/// The words of a file's name, split at anything but a letter and at changes of case. What looks like part of
/// a serial number is left out: one letter beside a digit, or up to three between digits.
std::vector<std::string_view> WordsOfName(std::string_view name);

}  // namespace galley
