// Reads numbers as exporters write them, in the same way under every locale.
#pragma once

#include <array>
#include <cstdint>
#include <limits>
#include <optional>
#include <span>
#include <string_view>

#include "geometry/vectors.h"
#include "kinds/mesh/classic/lines.h"

namespace galley::mesh::classic {

/// Reads a whole word as a number. It may have a plus sign or a decimal comma, and may be NaN or infinity in
/// the spelling of any C library, such as `-1.#IND`.
std::optional<double> ParseNumber(std::string_view word);

/// Takes a number, and the blanks after it, off `text`. Returns false and takes nothing if the first word is
/// not a number.
inline bool TakeNumber(std::string_view& text, double& number) {
  // Nearly every number is a few digits and a point. With at most 15 digits, both the digits and the power of
  // ten are exact as doubles, so one division gives just what `ParseNumber` would.
  static constexpr std::array<double, 16> kPowers = {1e0, 1e1, 1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                                     1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15};
  const char* at = text.data();
  const char* const end = at + text.size();
  std::uint64_t digits = 0;
  const auto take_digits = [&] {
    const char* const first = at;
    for (unsigned digit = 0; at != end && (digit = static_cast<unsigned char>(*at) - unsigned{'0'}) < 10;
         ++at)
      digits = digits * 10 + digit;
    return static_cast<std::size_t>(at - first);
  };
  const bool is_negative = at != end && *at == '-';
  at += is_negative ? 1 : 0;
  const std::size_t whole = take_digits();
  at += at != end && *at == '.' ? 1 : 0;
  const std::size_t decimals = take_digits();
  if (whole + decimals > 0 && whole + decimals < kPowers.size() && (at == end || IsBlank(*at))) {
    const double size = static_cast<double>(static_cast<std::int64_t>(digits)) / kPowers[decimals];
    number = is_negative ? -size : size;
    text.remove_prefix(static_cast<std::size_t>(at - text.data()));
    SkipBlanks(text);
    return true;
  }
  std::string_view rest = text;
  const std::optional<double> parsed = ParseNumber(TakeWord(rest));
  if (!parsed) return false;
  number = *parsed;
  text = rest;
  return true;
}

/// Takes as many finite numbers off `text` as it starts with and `numbers` can hold. Returns their count.
std::size_t TakeFloats(std::string_view& text, std::span<float> numbers);

/// Returns NaN for a number that no float can hold.
inline float ToFloat(double number) {
  return FitsFloat(number) ? static_cast<float>(number) : std::numeric_limits<float>::quiet_NaN();
}

/// Some scanners write colours from 0 to 255 where others write 0 to 1. If every channel is such a whole
/// number and some exceed 1, this scales them down. Alpha is judged apart from red, green and blue.
void ScaleByteColors(std::span<Float4> colors);

}  // namespace galley::mesh::classic
