#include "kinds/skeleton/properties.h"

#include <algorithm>
#include <cassert>
#include <nlohmann/json.hpp>

#include "base/text.h"
#include "kinds/material/exporter.h"

namespace galley {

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
    json.emplace(ValidUtf8(properties.At(i).name), DescribeParameter(properties.At(i)));
  return json;
}

}  // namespace galley
