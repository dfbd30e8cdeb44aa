// Narrows a triangle list to the vertices that it uses.
#pragma once

#include <cstdint>
#include <vector>

namespace galley::mesh {

/// Drops triangles that repeat an index and renumbers the rest from zero. Returns the old index of each new
/// one, in rising order. Time and memory follow the number of indices, however large they are.
std::vector<std::uint32_t> KeepUsedVertices(std::vector<std::uint32_t>& indices);

/// The same, but it drops nothing.
std::vector<std::uint32_t> RenumberVertices(std::vector<std::uint32_t>& indices);

}  // namespace galley::mesh
