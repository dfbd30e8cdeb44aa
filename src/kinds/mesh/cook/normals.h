#pragma once

#include "kinds/mesh/canonical.h"
#include "kinds/mesh/cook/threads.h"

namespace galley::mesh {

/// Leaves a unit normal at every vertex. A surface with none is shaded flat and loses its tangents, as glTF
/// asks. A zero normal is replaced by the mean of the faces around it.
void CompleteNormals(Surface& surface, const Threads& threads = {});

}  // namespace galley::mesh
