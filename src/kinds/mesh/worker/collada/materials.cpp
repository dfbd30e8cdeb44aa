#include "kinds/mesh/worker/collada/materials.h"

#include <fmt/core.h>

#include "kinds/mesh/worker/collada/effects.h"

namespace galley::mesh::collada {
namespace {

constexpr Omission kUnboundMaterials{Omission::Weight::kWarning,
                                     "no material is bound to these names, so their faces are plain",
                                     "export the model again, with its materials"};
constexpr Omission kMixedUvSets{
    Omission::Weight::kWarning,
    "these materials use other UV sets on some meshes than on the first, and that is ignored",
    "give those meshes materials of their own"};

/// Returns the `instance_material` for a symbol. Exporters do misspell the symbol of an only material.
Element BindingOf(Document& document, Element instance, std::string_view symbol) {
  const Element bind = document.Child(instance, "bind_material");
  document.UseWhole(bind);
  std::vector<Element> bindings;
  for (const Element binding : bind.child("technique_common").children("instance_material")) {
    if (AttributeOf(binding, "symbol") == symbol) return binding;
    bindings.push_back(binding);
  }
  return bindings.size() == 1 && !symbol.empty() ? bindings.front() : Element();
}

/// Returns which of a primitive's sets of UVs an effect means by `name`.
std::size_t UvSetOf(std::string_view name, Element binding, const Primitive& primitive) {
  for (const Element link : binding.children()) {
    if (AttributeOf(link, "semantic") != name) continue;
    for (std::size_t i = 0; i < primitive.uv_sets.size(); ++i) {
      const UvSetName& set = primitive.uv_sets[i];
      // Version 1.4.0 has no bind_vertex_input, and links to the source instead.
      if (IsCalled(link, "bind") ? AttributeOf(link, "target") == set.source
                                 : link.attribute("input_set").as_uint() == set.set)
        return i;
    }
  }
  // With no link, names such as "CHANNEL1" end in the number of their set.
  const std::string_view digits = name.substr(name.find_last_not_of("0123456789") + 1);
  for (std::size_t i = 0; i < primitive.uv_sets.size(); ++i) {
    if (digits == std::to_string(primitive.uv_sets[i].set)) return i;
  }
  return 0;
}

}  // namespace

Materials::Materials(Document& document) : document_(document), images_(document) {
  // Of the materials that share a name, the later ones are numbered, whether or not any is in use.
  std::map<std::string_view, int> counts;
  for (const Element library : document.Root().children("library_materials")) {
    for (const Element material : library.children("material")) {
      const int earlier = AttributeOf(material, "name").empty() ? 0 : counts[NameOf(material)]++;
      names_[material] =
          earlier == 0 ? std::string(NameOf(material)) : fmt::format("{} {}", NameOf(material), earlier);
    }
  }
}

std::size_t Materials::IndexOf(Element instance, const Primitive& primitive) {
  const std::string_view symbol = primitive.material_symbol;
  const Element binding = BindingOf(document_, instance, symbol);
  Element material = binding ? document_.Follow(AttributeOf(binding, "target"), "material")
                             : document_.Peek(symbol, "material");
  if (!IsCalled(material, "material")) material = {};
  if (!binding && !material && !symbol.empty() && !names_.empty())
    document_.Model().Report(kUnboundMaterials, symbol);

  const auto [entry, is_new] = known_.try_emplace(material);
  Known& known = entry->second;
  if (is_new) {
    const auto choose_uvs = [&](std::string_view name) {
      return known.uv_sets[name] = UvSetOf(name, binding, primitive);
    };
    known.index = document_.Model().AddMaterial(
        material ? ReadEffect(document_, document_.Use(material), names_[material], images_, choose_uvs)
                 : classic::PlainMaterial());
  }
  for (const auto& [name, set] : known.uv_sets) {
    if (!primitive.uv_sets.empty() && UvSetOf(name, binding, primitive) != set)
      document_.Model().Report(kMixedUvSets, names_[material]);
  }
  return known.index;
}

}  // namespace galley::mesh::collada
