#include <array>

#include "worker/assimp/assimp_importer.h"
#include "worker/blender/blender_importer.h"
#include "worker/draco/draco_importer.h"
#include "worker/exr/exr_importer.h"
#include "worker/host/serve.h"

int main(int argc, char** argv) {
  const std::array importers = {galley::MakeAssimpImporter(), galley::MakeBlenderImporter(),
                                galley::MakeDracoImporter(), galley::MakeExrImporter()};
  return galley::ServeImports(argc, argv, importers);
}
