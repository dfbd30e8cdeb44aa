// The setting `skeleton`, which binds a file's clips to the skeleton of another file, in any model format.
#pragma once

#include <memory>

#include "galley/importer.h"

namespace galley::mesh {

/// The same importers, each also taking that setting. The other file is imported as part of this file's job,
/// so all that it reads is among this file's inputs.
std::vector<std::unique_ptr<Importer>> WithSharedSkeletons(std::vector<std::unique_ptr<Importer>> importers);

}  // namespace galley::mesh
