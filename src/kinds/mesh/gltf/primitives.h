#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "kinds/mesh/gltf/accessors.h"
#include "kinds/mesh/import/model_builder.h"

namespace galley::mesh::gltf {

/// A primitive as a triangle list, in its mesh's own space, with only the vertices that it uses.
struct Primitive {
  Json attributes;
  Surface surface;                  ///< Empty for one that has nothing to cook.
  std::vector<std::uint32_t> used;  ///< Each vertex's index in the accessors.
  std::uint32_t vertex_count = 0;   ///< Of the accessors.

  /// The accessor of an attribute, checked to have an element for each vertex. Null if there is none.
  Result<const Accessor*> Attribute(Accessors& accessors, std::string_view name,
                                    std::initializer_list<std::string_view> types) const;
};

/// Warns through `model` of whatever it drops.
Result<Primitive> ReadPrimitive(const Json& json, Accessors& accessors, ModelBuilder& model);

}  // namespace galley::mesh::gltf
