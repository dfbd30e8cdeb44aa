#include "kinds/mesh/classic/text_properties.h"

#include "base/text.h"
#include "kinds/mesh/classic/numbers.h"
#include "kinds/mesh/import/numbers_parameter.h"

namespace galley::mesh::classic {

void AddTextProperty(std::string_view name, std::string_view type, std::string_view value,
                     std::vector<CanonicalParameter>& properties) {
  CanonicalParameter property{ValidUtf8(name), ParameterType::kText, {}, ValidUtf8(value)};
  if (name.empty() || std::ranges::count(properties, property.name, &CanonicalParameter::name) > 0) return;
  const std::string word = AsciiLower(value);
  std::vector<double> numbers;
  for (double number = 0; numbers.size() < kMostParameterNumbers && TakeNumber(value, number);)
    numbers.push_back(number);
  const bool is_numbers = !numbers.empty() && value.empty() &&
                          std::ranges::all_of(numbers, [](double number) { return FitsFloat(number); });
  if (type == "bool" || (type != "string" && (word == "true" || word == "false"))) {
    property = {property.name, ParameterType::kFlag, {word == "true" || word == "1" ? 1.0F : 0.0F}};
  } else if (type != "string" && is_numbers) {
    property = NumbersParameter(property.name, numbers);
  }
  properties.push_back(std::move(property));
}

void AddMaxProperties(std::string_view text, std::vector<CanonicalParameter>& properties) {
  for (LineReader lines(text); !lines.IsAtEnd();) {
    const std::string_view line = lines.Next();
    const std::size_t equals = line.find('=');
    const std::string_view value =
        equals == std::string_view::npos ? "true" : Trimmed(line.substr(equals + 1));
    AddTextProperty(Trimmed(line.substr(0, equals)), value.starts_with('"') ? "string" : "", Unquoted(value),
                    properties);
  }
}

}  // namespace galley::mesh::classic
