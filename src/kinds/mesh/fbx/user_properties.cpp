#include "kinds/mesh/fbx/user_properties.h"

#include "base/pieces.h"
#include "base/text.h"
#include "kinds/mesh/classic/text_properties.h"
#include "kinds/mesh/import/numbers_parameter.h"

namespace galley::mesh::fbx {
namespace {

/// Returns the name of an enum's choice, or nothing if the file does not list it.
std::string_view ChoiceOf(const Property& property) {
  std::string_view choice;
  double index = 0;
  ForEachPiece(property.text, '~', [&](std::string_view each) {
    if (index++ == property.numbers[0]) choice = each;
  });
  return choice;
}

CanonicalParameter ParameterOf(const Property& property) {
  const std::string name = ValidUtf8(property.name);
  const std::string type = AsciiLower(property.type);
  if (type == "bool" || type == "boolean")
    return {name, ParameterType::kFlag, {property.IsOff() ? 0.0F : 1.0F}};
  if (property.count == 0) return {name, ParameterType::kText, {}, ValidUtf8(property.text)};
  if (type == "enum" && !ChoiceOf(property).empty())
    return {name, ParameterType::kText, {}, ValidUtf8(ChoiceOf(property))};
  return NumbersParameter(name, std::span(property.numbers).first(property.ValueSize()));
}

}  // namespace

void AddUserProperties(const Object& object, std::vector<CanonicalParameter>& properties) {
  for (const Property& property : object.properties.Own()) {
    if (!property.is_users) continue;
    property.is_read = true;
    if (property.name == "UDP3DSMAX") {
      classic::AddMaxProperties(property.text, properties);
    } else if (std::ranges::count(properties, ValidUtf8(property.name), &CanonicalParameter::name) == 0) {
      properties.push_back(ParameterOf(property));
    }
  }
}

}  // namespace galley::mesh::fbx
