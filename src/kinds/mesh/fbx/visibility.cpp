#include "kinds/mesh/fbx/visibility.h"

namespace galley::mesh::fbx {
namespace {

bool IsHiddenItself(const Object& model) {
  const bool is_visible = model.properties.Real(kVisibilityProperty, 1) > 0;
  const bool is_shown = model.properties.Integer("Show", 1) != 0;
  if (!is_visible || !is_shown) return true;
  return std::ranges::any_of(model.destinations, [](const Object::Link& link) {
    return link.object->subtype == "DisplayLayer" && link.object->properties.Integer("Show", 1) == 0;
  });
}

}  // namespace

std::vector<bool> FindHiddenNodes(const Document& document, std::span<const Node> nodes) {
  // In Blender and 3ds Max a hidden object leaves its children showing, whatever their files say.
  const bool hides_children = !document.IsFromBlender() && document.GetWriter() != Writer::kMax;
  std::vector<bool> hidden;
  for (const Node& node : nodes) {
    const bool inherits = node.object->properties.Integer("Visibility Inheritance", 1) != 0 && hides_children;
    hidden.push_back(IsHiddenItself(*node.object) || (inherits && node.parent && hidden[*node.parent]));
  }
  return hidden;
}

}  // namespace galley::mesh::fbx
