// Models made in memory, for tests of what comes after an importer.
#pragma once

#include <functional>

#include "kinds/mesh/cooked_mesh.h"
#include "kinds/mesh/import/model_builder.h"

namespace galley::test {

/// `cells` squares a side, in which `place` turns each UV into a position. Its normals are those of `place`.
mesh::Surface Sheet(std::uint32_t cells, const std::function<Vector(double u, double v)>& place);

/// Of radius one, with a UV seam.
mesh::Surface Ball(std::uint32_t cells);

/// `fill` gets a builder that has the materials 0 and 1.
Imported BuildModel(const std::function<void(mesh::ModelBuilder&)>& fill, Settings settings = {});
Imported ModelOf(mesh::Surface surface);

}  // namespace galley::test
