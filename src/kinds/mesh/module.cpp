#include "galley/module.h"
#include "kinds/mesh/cook/cooker.h"
#include "kinds/mesh/export/exporter.h"
#include "kinds/mesh/import/model_formats.h"

namespace galley {

Module MakeMeshModule() {
  return {.importers = mesh::MakeModelImporters(),
          .cooker = mesh::MakeCooker(),
          .exporter = mesh::MakeExporter(),
          .look = {0xe0904a, "M12 3l8 4.5v9L12 21l-8-4.5v-9zM4 7.5l8 4.5 8-4.5M12 12v9"}};
}

}  // namespace galley
