#include "kinds/mesh/gltf/importer.h"

#include <meshoptimizer.h>

#include "base/try.h"
#include "kinds/mesh/gltf/animations.h"
#include "kinds/mesh/gltf/container.h"
#include "kinds/mesh/gltf/features.h"
#include "kinds/mesh/gltf/materials.h"
#include "kinds/mesh/gltf/scene.h"
#include "kinds/mesh/gltf/stated_size.h"

namespace galley::mesh::gltf {
namespace {

constexpr const char* kImporterName = "gltf";

class GltfImporter final : public Importer {
 public:
  explicit GltfImporter(DracoDecoder decode_draco) : decode_draco_(decode_draco) {}

  StepInfo Info() const override {
    return {
        .name = kImporterName,
        .version = 2,
        .libraries = "draco " GALLEY_DRACO_VERSION ", meshoptimizer " + std::to_string(MESHOPTIMIZER_VERSION),
        .settings = ModelSettingSpecs(),
        .uses_requests = true};
  }

  bool CanImport(std::string_view extension) const override {
    return extension == "gltf" || extension == "glb";
  }

  bool IsQuick(std::string_view extension, ByteSize size) const override {
    // A .gltf's own size says nothing of its buffers.
    return extension == "glb" && size < ByteSize{64 << 10};
  }

  Status Import(ImportContext& context) const override {
    GALLEY_ASSIGN(const Container container, OpenContainer(context.Source()));
    JsonDocument document;
    GALLEY_ASSIGN(const Json root, document.Parse(container.json, context));
    GALLEY_TRY(CheckFeatures(root));
    if (decode_draco_ == nullptr && UsesExtension(root, kDraco)) return context.ImportInWorker(kImporterName);

    GALLEY_TRY(CheckDecodedSize(root, context));
    ModelBuilder model(context);
    Buffers buffers(context, root, container.binary);
    Accessors accessors(root, buffers, context);
    GALLEY_ASSIGN(const std::size_t material_count, ReadMaterials(root, buffers, model));
    const Document file{context, root, buffers, accessors, decode_draco_};
    GALLEY_ASSIGN(const std::vector<AddedNode> nodes, ReadScene(file, material_count, model));
    GALLEY_TRY(ReadAnimations(file, nodes, model));
    return model.Finish();
  }

 private:
  DracoDecoder decode_draco_;
};

}  // namespace

std::unique_ptr<Importer> MakeImporter(DracoDecoder decode_draco) {
  return std::make_unique<GltfImporter>(decode_draco);
}

}  // namespace galley::mesh::gltf
