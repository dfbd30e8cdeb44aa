#include "worker/assimp/assimp_importer.h"

#include <assimp/config.h>
#include <assimp/postprocess.h>
#include <assimp/scene.h>
#include <fmt/core.h>

#include <assimp/Importer.hpp>
#include <exception>
#include <new>

#include "base/text.h"
#include "base/try.h"
#include "kinds/mesh/assimp_step.h"
#include "worker/assimp/context_files.h"
#include "worker/assimp/fbx_header.h"
#include "worker/assimp/scene.h"

namespace galley {
namespace {

Error Unreadable(assimp::Format format, std::string_view cause) {
  return Invalid(fmt::format("the {} file is damaged or cut short ({})",
                             format == assimp::Format::kFbx ? "FBX" : "OBJ", ValidUtf8(cause)),
                 "export the model again");
}

Status CheckObjIsText(std::string_view text) {
  if (LooksLikeUtf16(text)) return Invalid("the file is UTF-16 text", "save it as UTF-8");
  if (text.find('\0') == std::string_view::npos) return {};
  return Invalid("this is not a Wavefront OBJ file: it is not text",
                 "export the model again or, if a compiler made the file, have galley.toml ignore it");
}

Status ImportWithAssimp(ImportContext& context, assimp::Format format) {
  assimp::ContextFiles files(context, format);
  Assimp::Importer reader;
  reader.SetIOHandler(files.MakeIoSystem().release());
  reader.SetPropertyBool(AI_CONFIG_IMPORT_FBX_READ_ANIMATIONS, false);
  reader.SetPropertyBool(AI_CONFIG_IMPORT_FBX_PRESERVE_PIVOTS, true);
  reader.SetPropertyBool(AI_CONFIG_IMPORT_NO_SKELETON_MESHES, true);
  const aiScene* scene = reader.ReadFile(files.SourceName(), aiProcess_Triangulate);
  GALLEY_TRY(files.Check());
  if (scene == nullptr || scene->mRootNode == nullptr) return Unreadable(format, reader.GetErrorString());

  mesh::ModelBuilder model(context);
  GALLEY_TRY(assimp::ReadScene(*scene, format, files.GetMtlMaterials(), model));
  return model.Finish();
}

class AssimpImporter final : public Importer {
 public:
  StepInfo Info() const override { return mesh::AssimpStepInfo(); }
  bool CanImport(std::string_view extension) const override { return mesh::AssimpReads(extension); }

  Status Import(ImportContext& context) const override {
    const assimp::Format format = context.Extension() == "fbx" ? assimp::Format::kFbx : assimp::Format::kObj;
    GALLEY_TRY(format == assimp::Format::kFbx ? assimp::CheckFbxHeader(context.Source())
                                              : CheckObjIsText(AsText(context.Source())));
    try {
      return ImportWithAssimp(context, format);
    } catch (const std::bad_alloc&) {
      return Error{ErrorCode::kSystem, "there is not enough memory to read the model"};
    } catch (const std::exception& exception) {
      return Unreadable(format, exception.what());
    }
  }
};

}  // namespace

std::unique_ptr<Importer> MakeAssimpImporter() {
  return std::make_unique<AssimpImporter>();
}

}  // namespace galley
