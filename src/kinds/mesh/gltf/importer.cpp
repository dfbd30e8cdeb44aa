#include "kinds/mesh/gltf/importer.h"

#include "base/try.h"
#include "kinds/mesh/gltf/container.h"
#include "kinds/mesh/gltf/features.h"
#include "kinds/mesh/gltf/materials.h"
#include "kinds/mesh/gltf/scene.h"

namespace galley::mesh::gltf {
namespace {

class GltfImporter final : public Importer {
 public:
  StepInfo Info() const override {
    return {.name = "gltf", .version = 1, .settings = ModelSettingSpecs(), .uses_requests = true};
  }

  bool CanImport(std::string_view extension) const override {
    return extension == "gltf" || extension == "glb";
  }

  Status Import(ImportContext& context) const override {
    GALLEY_ASSIGN(const Container container, OpenContainer(context.Source()));
    JsonDocument document;
    GALLEY_ASSIGN(const Json root, document.Parse(container.json));
    ModelBuilder model(context);
    GALLEY_TRY(CheckFeatures(root, model));

    Buffers buffers(context, root, container.binary);
    Accessors accessors(root, buffers);
    GALLEY_ASSIGN(const std::size_t material_count, ReadMaterials(root, buffers, model));
    GALLEY_TRY(ReadScene(root, material_count, accessors, model));
    return model.Finish();
  }
};

}  // namespace

std::unique_ptr<Importer> MakeImporter() {
  return std::make_unique<GltfImporter>();
}

}  // namespace galley::mesh::gltf
