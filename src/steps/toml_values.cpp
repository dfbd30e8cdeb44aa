#include "steps/toml_values.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.h"

namespace galley {

Result<std::vector<float>> NumbersIn(const toml::node& node, std::string_view key, NumberRange range) {
  std::vector<const toml::node*> items = {&node};
  if (const toml::array* array = node.as_array()) {
    items.clear();
    for (const toml::node& item : *array) items.push_back(&item);
  }
  std::vector<float> numbers;
  for (const toml::node* item : items) {
    const std::optional<double> number = item->value<double>();
    if (!number) return ErrorAt(*item, fmt::format("{} takes numbers, without quotes", key));
    if (!(*number >= range.min && *number <= range.max)) {
      return ErrorAt(*item, fmt::format("{} cannot be {}", key, *number),
                     fmt::format("it goes from {:g} to {:g}", range.min, range.max));
    }
    numbers.push_back(static_cast<float>(*number) + 0.0F);
  }
  return numbers;
}

Status ReadNumbers(const toml::table& table, std::string_view key, std::span<float> out, NumberRange range,
                   std::size_t optional) {
  const toml::node* node = table.get(key);
  if (node == nullptr) return {};
  const std::size_t count = node->is_array() ? node->as_array()->size() : 1;
  if (count > out.size() || count + optional < out.size()) {
    return ErrorAt(*node,
                   out.size() == 1 ? fmt::format("{} must be one number", key)
                                   : fmt::format("{} must be {} numbers in brackets", key, out.size()),
                   count > out.size() ? kDecimalPointHelp : "");
  }
  GALLEY_ASSIGN(const std::vector<float> numbers, NumbersIn(*node, key, range));
  std::ranges::copy(numbers, out.begin());
  return {};
}

Status ReadFlag(const toml::table& table, std::string_view key, bool& out) {
  const toml::node* node = table.get(key);
  if (node == nullptr) return {};
  if (!node->is_boolean())
    return ErrorAt(*node, fmt::format("{} must be true or false, without quotes", key));
  out = node->as_boolean()->get();
  return {};
}

Result<std::optional<std::size_t>> ChoiceAt(const toml::table& table, std::string_view key,
                                            std::span<const char* const> spellings) {
  GALLEY_ASSIGN(const std::optional<std::string> text, TextAt(table, key));
  if (!text) return std::nullopt;
  const std::vector<std::string> choices(spellings.begin(), spellings.end());
  const auto found = std::ranges::find(choices, *text);
  if (found == choices.end()) {
    return ErrorAt(
        *table.get(key),
        fmt::format(R"({} cannot be "{}"; did you mean "{}"?)", key, *text, Nearest(*text, choices)),
        fmt::format(R"(it takes "{}")", fmt::join(choices, R"(", ")")));
  }
  return std::optional(static_cast<std::size_t>(found - choices.begin()));
}

}  // namespace galley
