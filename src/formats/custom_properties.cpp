#include "galley/custom_properties.h"

#include <utility>

#include "formats/property_layout.h"

namespace galley {

bool property_layout::IsValid(ByteSpan file, const Table& table, std::uint32_t owner_count) {
  std::uint32_t last_owner = 0;
  return table.AllAre(file, [&](const Property& property) {
    return property.name.FitsIn(file) && property.text.FitsIn(file) &&
           property.type <= ParameterType::kText && property.count <= property.numbers.size() &&
           (property.owner < owner_count || property.owner == kWholeModel) &&
           std::exchange(last_owner, property.owner) <= property.owner;
  });
}

CustomProperties::CustomProperties(ByteSpan file, std::uint32_t offset, std::uint32_t count,
                                   std::uint32_t owner)
    : file_(file) {
  using property_layout::Property;
  const property_layout::Table table{offset, count};
  const std::uint32_t first =
      table.LowerBound(file, [&](const Property& each) { return each.owner < owner; });
  count_ = table.LowerBound(file, [&](const Property& each) { return each.owner <= owner; }) - first;
  offset_ = offset + first * std::uint32_t{sizeof(Property)};
}

CustomProperty CustomProperties::At(std::uint32_t index) const {
  const property_layout::Property record = property_layout::Table{offset_, count_}.At(file_, index);
  return {AsText(record.name.In(file_)), record.type, record.count, record.numbers,
          AsText(record.text.In(file_))};
}

std::optional<CustomProperty> CustomProperties::Find(std::string_view name) const {
  for (std::uint32_t i = 0; i < count_; ++i) {
    if (const CustomProperty property = At(i); property.name == name) return property;
  }
  return std::nullopt;
}

}  // namespace galley
