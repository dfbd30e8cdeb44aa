// Reads the tree of nodes of a scene, and the transforms that place them.
#pragma once

#include <map>

#include "kinds/mesh/worker/collada/document.h"

namespace galley::mesh::collada {

/// One element such as `translate` or `matrix`, with its numbers as the file has them.
struct TransformStep {
  enum class Kind : std::uint8_t { kTranslate, kScale, kRotate, kSkew, kLookAt, kMatrix };

  Kind kind = Kind::kTranslate;
  Element element;
  std::vector<double> numbers;
};

/// The first step is the outermost.
Affine Compose(std::span<const TransformStep> steps);

/// A `node` element gives one of these for each place in which `instance_node` puts it.
struct SceneNode {
  Element element;
  std::optional<std::uint32_t> parent;
  std::uint32_t end = 0;  ///< The node's descendants follow it, and this is the index after the last of them.
  std::vector<TransformStep> steps;
};

struct Scene {
  std::vector<SceneNode> nodes;
  std::map<Element, std::vector<std::uint32_t>> nodes_of_element;
};

/// Reads the scene that the file shows, and reports any other.
Result<Scene> ReadScene(Document& document);

/// Returns the name of a node's part or joint, which may be empty.
std::string_view NameOfNode(Element node);

/// Returns the transform from the file's unit and up axis to metres with Y up.
Result<Affine> ReadSpace(const Document& document);

}  // namespace galley::mesh::collada
