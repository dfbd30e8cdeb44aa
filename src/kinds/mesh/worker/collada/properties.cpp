#include "kinds/mesh/worker/collada/properties.h"

#include "base/text.h"
#include "kinds/mesh/classic/numbers.h"

namespace galley::mesh::collada {
namespace {

/// With no `type`, the value itself shows whether it is a flag, numbers or text.
void AddProperty(std::string_view name, std::string_view type, std::string_view value,
                 std::vector<CanonicalParameter>& properties) {
  CanonicalParameter property{ValidUtf8(name), ParameterType::kText, {}, ValidUtf8(value)};
  if (name.empty() || std::ranges::count(properties, property.name, &CanonicalParameter::name) > 0) return;
  const std::string word = AsciiLower(value);
  std::vector<float> numbers(kMostParameterNumbers);
  numbers.resize(classic::TakeFloats(value, numbers));
  if (type == "bool" || (type != "string" && (word == "true" || word == "false"))) {
    property = {property.name, ParameterType::kFlag, {word == "true" || word == "1" ? 1.0F : 0.0F}};
  } else if (type != "string" && !numbers.empty() && value.empty()) {
    property = {property.name, ParameterType::kNumbers, numbers};
  }
  properties.push_back(std::move(property));
}

/// 3ds Max has a box of free text for each object. By custom each line is "name = value", or only a name.
void AddUserProperties(std::string_view text, std::vector<CanonicalParameter>& properties) {
  for (classic::LineReader lines(text); !lines.IsAtEnd();) {
    const std::string_view line = lines.Next();
    const std::size_t equals = line.find('=');
    const std::string_view value =
        equals == std::string_view::npos ? "true" : classic::Trimmed(line.substr(equals + 1));
    AddProperty(classic::Trimmed(line.substr(0, equals)), value.starts_with('"') ? "string" : "",
                classic::Unquoted(value), properties);
  }
}

/// Maya's attributes are the children, and 3ds Max puts its own in a group for each rollout.
void AddDynamicAttributes(Element attributes, std::vector<CanonicalParameter>& properties) {
  const auto add = [&](Element each) {
    AddProperty(each.name(), AttributeOf(each, "type"), TextOf(each), properties);
  };
  for (const Element child : attributes.children()) {
    if (child.first_child().type() != pugi::node_element) {
      add(child);
    } else if (!std::string_view(child.name())
                    .starts_with("DirectX")) {  // 3ds Max adds this to every material.
      for (const Element each : child.children()) add(each);
    }
  }
}

}  // namespace

void ReadProperties(Document& document, Element owner, std::vector<CanonicalParameter>& properties) {
  for (const Element text : document.Extras(owner, "user_properties"))
    AddUserProperties(TextOf(text), properties);
  for (const Element attributes : document.Extras(owner, "dynamic_attributes")) {
    document.UseWhole(attributes);
    AddDynamicAttributes(attributes, properties);
  }
  for (const Element param : document.Extras(owner, "param")) {
    const std::string_view name = AttributeOf(param, param.attribute("name") ? "name" : "sid");
    AddProperty(name, AttributeOf(param, "type"), TextOf(param), properties);
  }
}

}  // namespace galley::mesh::collada
