#pragma once

#include "kinds/mesh/cook/threads.h"
#include "kinds/mesh/cook/vertex_layout.h"

namespace galley::mesh {

/// A surface's vertices, whole. Where the layout has an attribute that the surface lacks, UVs are zero,
/// colours white, and the first joint has all the weight.
Bytes Quantize(const Surface& surface, const VertexLayout& layout, const Threads& threads);

}  // namespace galley::mesh
