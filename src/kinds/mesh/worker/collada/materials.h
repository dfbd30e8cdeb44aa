// Finds the material that an instance binds to each primitive, and reads its effect.
#pragma once

#include "kinds/mesh/worker/collada/geometry.h"
#include "kinds/mesh/worker/collada/images.h"

namespace galley::mesh::collada {

/// It must last until the model is finished.
class Materials {
 public:
  explicit Materials(Document& document);

  /// Returns the index in the model of the material of `primitive`, as an `instance_geometry` or an
  /// `instance_controller` binds it. A material is added on first use.
  std::size_t IndexOf(Element instance, const Primitive& primitive);

 private:
  struct Known {
    std::size_t index = 0;
    std::map<std::string_view, std::size_t> uv_sets;  ///< For each name that its maps give their UVs.
  };

  Document& document_;
  Images images_;
  std::map<Element, std::string> names_;
  std::map<Element, Known> known_;  ///< The empty element stands for the default material.
};

}  // namespace galley::mesh::collada
