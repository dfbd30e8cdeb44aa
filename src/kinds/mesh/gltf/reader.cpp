#include "kinds/mesh/gltf/reader.h"

#include "base/try.h"
#include "kinds/mesh/gltf/animations.h"
#include "kinds/mesh/gltf/container.h"
#include "kinds/mesh/gltf/features.h"
#include "kinds/mesh/gltf/materials.h"
#include "kinds/mesh/gltf/scene.h"
#include "kinds/mesh/gltf/stated_size.h"
#include "kinds/mesh/gltf/unread.h"

namespace galley::mesh::gltf {

Result<ModelRig> ReadGltf(ImportContext& context, DracoDecoder decode_draco) {
  GALLEY_ASSIGN(const Container container, OpenContainer(context.Source()));
  JsonDocument document;
  GALLEY_ASSIGN(const Json root, document.Parse(container.json, context));
  GALLEY_TRY(CheckFeatures(root.Unrecorded()));
  if (decode_draco == nullptr && UsesExtension(root, kDraco)) return ReadInWorker(kDracoGltfTask, context);

  GALLEY_TRY(CheckDecodedSize(root.Unrecorded(), context));
  ModelBuilder model(context);
  model.SetColorMeaning(ColorMeaning::kTint);
  if (container.has_other_chunks)
    model.Note("the GLB has chunks besides its JSON and its buffer, which are not read",
               "put a game's own data in the extras of a node, mesh, material or scene");
  Buffers buffers(context, root, container.binary);
  Accessors accessors(root, buffers, context);
  GALLEY_ASSIGN(const std::size_t material_count, ReadMaterials(root, buffers, model));
  const Document file{context, root, buffers, accessors, decode_draco};
  GALLEY_ASSIGN(const SceneRead scene, ReadScene(file, material_count, model));
  GALLEY_TRY(ReadAnimations(file, scene.nodes, model));
  ReportOutsideScene(root, scene, model);
  ReportUnread(root, model);
  return model.Finish();
}

}  // namespace galley::mesh::gltf
