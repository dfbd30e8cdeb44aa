#include "kinds/mesh/gltf/variants.h"

namespace galley::mesh::gltf {

std::vector<std::string> ReadVariantNames(const Json& root) {
  std::vector<std::string> names;
  for (const Json& variant : root["extensions"][kMaterialsVariants]["variants"].Items())
    names.emplace_back(variant["name"].Text());
  return names;
}

std::map<std::size_t, std::size_t> ReadVariantMaterials(const Json& primitive, std::size_t variant_count,
                                                        std::size_t material_count) {
  std::map<std::size_t, std::size_t> materials;
  for (const Json& mapping : primitive["extensions"][kMaterialsVariants]["mappings"].Items()) {
    const auto material = mapping.Required("material").IndexInto("materials", material_count);
    for (const Json& item : mapping.Required("variants").Items()) {
      const auto variant = item.IndexInto("variants", variant_count);
      if (variant && material) materials.emplace(*variant, *material);
    }
  }
  return materials;
}

}  // namespace galley::mesh::gltf
