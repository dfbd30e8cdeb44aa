// The UV set 1 of a lightmapped mesh. The mesh's cook and a level's bake each work it out from the canonical
// mesh alone, and so agree. Raise the versions of both when it changes.
#pragma once

#include "kinds/mesh/canonical.h"

namespace galley::mesh {

/// A setting of the mesh cook, and what a level requests.
inline constexpr std::string_view kLightmapUvs = "lightmap_uvs";

enum class LightmapUvSource : std::uint8_t { kOwn, kUnwrapped, kReplaced };

/// Keeps the source's own set if that lies within the unit square and nowhere overlaps. Otherwise cuts the
/// mesh into nearly flat charts, and packs them two texels apart at `LeastLightmapSide`.
LightmapUvSource EnsureLightmapUvs(CanonicalMesh& mesh);

/// Makes vertex `i` a copy of the present vertex `sources[i]`, with its morph deltas, and gives it `uvs[i]`
/// as its UV set 1. The indices are the caller's to change.
void SplitForCharts(Surface& surface, const std::vector<std::uint32_t>& sources, std::vector<Float2> uvs);

/// Returns the number of each triangle's chart in UV set 1. The charts are numbered from zero with no gaps.
std::vector<std::uint32_t> ChartsOfTriangles(const Surface& surface);

/// In texels, going by the number of charts in a mesh that has the set.
std::uint32_t LeastLightmapSide(const CanonicalMesh& mesh);

}  // namespace galley::mesh
