// FBX, OBJ, Collada, PLY and STL are parsed by Assimp in galley-worker. The importer in this process only
// hands them over, and shares its identity with the real one so that job keys follow that.
#pragma once

#include <memory>
#include <string_view>

#include "galley/importer.h"

namespace galley::mesh {

StepInfo AssimpStepInfo();
bool AssimpReads(std::string_view extension);

std::unique_ptr<Importer> MakeAssimpProxy();

}  // namespace galley::mesh
