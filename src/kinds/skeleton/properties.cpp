#include "kinds/skeleton/properties.h"

#include <algorithm>
#include <cassert>
#include <nlohmann/json.hpp>

#include "base/text.h"
#include "steps/json_file.h"

namespace galley {
namespace {

nlohmann::ordered_json DescribeProperty(const CustomProperty& property) {
  using Value = nlohmann::ordered_json;
  if (property.type == ParameterType::kText) return ValidUtf8(property.text);
  if (property.type == ParameterType::kFlag) return property.numbers[0] != 0;
  Value numbers = Value::parse('[' + std::string(property.text) + ']', nullptr, /*allow_exceptions=*/false);
  const auto is_number = [](const Value& item) { return item.is_number(); };
  if (!numbers.is_array() || numbers.size() != property.count ||
      !std::all_of(numbers.begin(), numbers.end(), is_number))
    numbers = AsPrinted(std::span(property.numbers).first(property.count));
  return property.count == 1 ? numbers[0] : numbers;
}

}  // namespace

void PropertyWriter::Add(std::uint32_t owner, std::vector<CanonicalParameter> properties) {
  assert(records_.empty() || records_.back().owner < owner);
  std::ranges::stable_sort(properties, {}, &CanonicalParameter::name);
  for (const CanonicalParameter& property : properties) {
    property_layout::Property record{
        .name = AppendText(file_, property.name),
        .text = AppendText(file_, property.text),
        .type = property.type,
        .count = static_cast<std::uint8_t>(std::min(property.numbers.size(), kMostParameterNumbers)),
        .owner = owner};
    std::copy_n(property.numbers.begin(), record.count, record.numbers.begin());
    records_.push_back(record);
  }
}

nlohmann::ordered_json DescribeProperties(const CustomProperties& properties) {
  nlohmann::ordered_json json = nlohmann::ordered_json::object();
  for (std::uint32_t i = 0; i < properties.Count(); ++i)
    json.emplace(ValidUtf8(properties.At(i).name), DescribeProperty(properties.At(i)));
  return json;
}

}  // namespace galley
