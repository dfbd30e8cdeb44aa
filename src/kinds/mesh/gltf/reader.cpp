#include "kinds/mesh/gltf/reader.h"

#include "base/try.h"
#include "kinds/mesh/gltf/animations.h"
#include "kinds/mesh/gltf/container.h"
#include "kinds/mesh/gltf/features.h"
#include "kinds/mesh/gltf/materials.h"
#include "kinds/mesh/gltf/scene.h"
#include "kinds/mesh/gltf/stated_size.h"

namespace galley::mesh::gltf {

Result<ModelRig> ReadGltf(ImportContext& context, DracoDecoder decode_draco) {
  GALLEY_ASSIGN(const Container container, OpenContainer(context.Source()));
  JsonDocument document;
  GALLEY_ASSIGN(const Json root, document.Parse(container.json, context));
  GALLEY_TRY(CheckFeatures(root));
  if (decode_draco == nullptr && UsesExtension(root, kDraco)) return ReadInWorker(kDracoGltfTask, context);

  GALLEY_TRY(CheckDecodedSize(root, context));
  ModelBuilder model(context);
  Buffers buffers(context, root, container.binary);
  Accessors accessors(root, buffers, context);
  GALLEY_ASSIGN(const std::size_t material_count, ReadMaterials(root, buffers, model));
  const Document file{context, root, buffers, accessors, decode_draco};
  GALLEY_ASSIGN(const std::vector<AddedNode> nodes, ReadScene(file, material_count, model));
  GALLEY_TRY(ReadAnimations(file, nodes, model));
  return model.Finish();
}

}  // namespace galley::mesh::gltf
