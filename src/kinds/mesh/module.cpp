#include "kinds/mesh/module.h"

#include "kinds/mesh/assimp_step.h"
#include "kinds/mesh/blender_step.h"
#include "kinds/mesh/cook/cooker.h"
#include "kinds/mesh/export/exporter.h"
#include "kinds/mesh/gltf/importer.h"
#include "kinds/mesh/import/shared_skeleton.h"

namespace galley {

KindModule MakeMeshModule() {
  KindModule steps{.cooker = mesh::MakeCooker(), .exporter = mesh::MakeExporter()};
  steps.importers.push_back(mesh::gltf::MakeImporter());
  steps.importers.push_back(mesh::MakeAssimpProxy());
  steps.importers.push_back(mesh::MakeBlenderProxy());
  steps.importers = mesh::WithSharedSkeletons(std::move(steps.importers));
  return steps;
}

}  // namespace galley
