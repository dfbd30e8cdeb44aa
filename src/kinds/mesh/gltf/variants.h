// KHR_materials_variants, which gives primitives other materials under names that a game chooses among.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "kinds/mesh/gltf/json.h"

namespace galley::mesh::gltf {

inline constexpr std::string_view kMaterialsVariants = "KHR_materials_variants";

std::vector<std::string> ReadVariantNames(const Json& root);

/// Returns the material that the primitive has in each variant that maps it.
std::map<std::size_t, std::size_t> ReadVariantMaterials(const Json& primitive, std::size_t variant_count,
                                                        std::size_t material_count);

}  // namespace galley::mesh::gltf
