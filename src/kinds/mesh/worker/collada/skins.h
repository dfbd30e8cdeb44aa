// Reads a `skin`, and finds its joints among the nodes of the scene.
#pragma once

#include "kinds/mesh/worker/collada/nodes.h"

namespace galley::mesh::collada {

struct Skin {
  SourceSkin source;  ///< It has only the joints that some point follows.

  /// The influences of each point of the mesh. Their `vertex` is unset.
  std::vector<std::vector<Influence>> influences;

  /// Returns the influences of a surface's vertices, given the point that each vertex is at.
  std::vector<Influence> InfluencesOf(std::span<const std::uint32_t> points) const;
};

class SkinReader {
 public:
  SkinReader(Document& document, const Scene& scene);

  /// Reads `skin` as the `instance_controller` element `instance`, of the scene's node `node`, uses it.
  Result<Skin> Read(Element skin, Element instance, std::uint32_t node);

 private:
  std::optional<std::uint32_t> FindJoint(std::string_view name, bool is_id,
                                         std::span<const std::uint32_t> roots, std::uint32_t node) const;

  using NodesByName = std::map<std::string_view, std::vector<std::uint32_t>>;

  Document& document_;
  const Scene& scene_;
  NodesByName by_sid_;
  NodesByName by_id_;
  NodesByName by_name_;
};

}  // namespace galley::mesh::collada
