#include "kinds/mesh/worker/collada/properties.h"

#include "kinds/mesh/classic/text_properties.h"

namespace galley::mesh::collada {
namespace {

/// Maya's attributes are the children, and 3ds Max puts its own in a group for each rollout.
void AddDynamicAttributes(Element attributes, std::vector<CanonicalParameter>& properties) {
  const auto add = [&](Element each) {
    classic::AddTextProperty(each.name(), AttributeOf(each, "type"), TextOf(each), properties);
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
    classic::AddMaxProperties(TextOf(text), properties);
  for (const Element attributes : document.Extras(owner, "dynamic_attributes")) {
    document.UseWhole(attributes);
    AddDynamicAttributes(attributes, properties);
  }
  for (const Element param : document.Extras(owner, "param")) {
    const std::string_view name = AttributeOf(param, param.attribute("name") ? "name" : "sid");
    classic::AddTextProperty(name, AttributeOf(param, "type"), TextOf(param), properties);
  }
}

}  // namespace galley::mesh::collada
