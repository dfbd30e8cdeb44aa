// Surfaces that many nodes share.
#pragma once

#include <functional>

#include "kinds/mesh/import/source_model.h"

namespace galley::mesh {

/// Removes the uses of each surface by the nodes that `is_kept` refuses, and the surfaces that have none
/// left.
void KeepUses(std::vector<SourceSurface>& surfaces, const std::function<bool(NodeIndex)>& is_kept);

/// Gives each copy, and each instance of a node, a surface of its own. They are then in the order of the
/// nodes.
void ExpandInstances(SourceModel& model);

/// Returns a hash that two surfaces share if they are drawn alike.
Hash ContentOf(const SourceSurface& source);

/// How large the visible part of a model is as one mesh, and how large with each distinct surface once.
struct BakedSize {
  std::uint64_t surfaces = 0;
  std::uint64_t vertices = 0;
  std::uint64_t triangles = 0;
  std::uint64_t distinct_triangles = 0;

  static BakedSize Of(const SourceModel& model, bool counts_hidden);
};

}  // namespace galley::mesh
