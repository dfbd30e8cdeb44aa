#include "kinds/mesh/classic/numbers.h"

#include <charconv>

#include "base/text.h"

namespace galley::mesh::classic {

std::optional<double> ParseNumber(std::string_view word) {
  if (word.starts_with('+')) word.remove_prefix(1);
  double number = 0;
  const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), number);
  if (error == std::errc() && end == word.data() + word.size()) return number;
  if (error == std::errc::invalid_argument && !word.starts_with(',') && !word.starts_with("-,"))
    return std::nullopt;

  // Blanks separate the numbers, so a lone comma before a digit is the exporter's locale showing through.
  const std::size_t mark = word.find_first_of(".,");
  if (mark == std::string_view::npos || mark != word.find_last_of(".,") || mark + 1 == word.size())
    return std::nullopt;
  if (word[mark] == ',') return ParseNumber(std::string(word).replace(mark, 1, "."));
  const std::string name = AsciiLower(word.substr(mark + 1));
  if (name.starts_with("#inf") || name.starts_with("#ind") || name.starts_with("#qnan") ||
      name.starts_with("#snan"))
    return std::numeric_limits<double>::quiet_NaN();
  return std::nullopt;
}

std::size_t TakeFloats(std::string_view& text, std::span<float> numbers) {
  std::size_t count = 0;
  double number = 0;
  for (std::string_view rest = text; count < numbers.size() && TakeNumber(rest, number) && FitsFloat(number);
       text = rest)
    numbers[count++] = static_cast<float>(number);
  return count;
}

void ScaleByteColors(std::span<Float4> colors) {
  for (const auto& [first, end] : {std::pair<std::size_t, std::size_t>(0, 3), {3, 4}}) {
    bool are_bytes = true;
    bool exceeds_one = false;
    for (std::size_t i = 0; i < colors.size() && are_bytes; ++i) {
      for (const float value : std::span(colors[i]).subspan(first, end - first)) {
        are_bytes = are_bytes && value >= 0 && value <= 255 && value == std::floor(value);
        exceeds_one = exceeds_one || value > 1;
      }
    }
    if (!are_bytes || !exceeds_one) continue;
    for (Float4& color : colors) {
      for (float& value : std::span(color).subspan(first, end - first)) value /= 255;
    }
  }
}

}  // namespace galley::mesh::classic
