// The node graph: checked to be a forest.
#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "kinds/mesh/gltf/json.h"

namespace galley::mesh::gltf {

struct Node {
  Json json;
  std::optional<std::size_t> parent;
  std::vector<std::size_t> children;

  /// The nodes that MSFT_lod puts in this one's place, finest first. Each has been given this one's parent.
  std::vector<std::size_t> coarser;
  bool is_coarser = false;
  bool has_unusable_levels = false;  ///< MSFT_lod also names nodes that have another use.
};

/// Fails on a cycle, or a node with two parents.
Result<std::vector<Node>> ReadNodes(const Json& root);

/// Returns the default scene, or else the first.
std::optional<Json> DefaultScene(const Json& root);

/// The nodes of the default scene, else of the first, else all. Depth first, so parents come before children.
Result<std::vector<std::size_t>> SceneNodes(const Json& root, const std::vector<Node>& nodes);

/// The nodes that are `wanted`, and their ancestors, likewise in order.
std::vector<std::size_t> WithAncestors(const std::vector<Node>& nodes, std::vector<bool> wanted);

}  // namespace galley::mesh::gltf
