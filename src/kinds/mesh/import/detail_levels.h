#pragma once

#include "kinds/mesh/import/source_model.h"

namespace galley::mesh {

/// Moves the model's baked surfaces into the mesh: those of coarse nodes to its authored levels, and the rest
/// to the full mesh. An object that has fewer levels than another keeps its last one. `part_of` has each
/// node's part, or that of its nearest ancestor.
void SortIntoLevels(SourceModel& model, std::span<const std::optional<std::uint32_t>> part_of,
                    CanonicalMesh& mesh);

}  // namespace galley::mesh
