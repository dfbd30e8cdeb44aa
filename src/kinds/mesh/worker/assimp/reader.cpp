#include "kinds/mesh/worker/assimp/reader.h"

#include <assimp/config.h>
#include <assimp/postprocess.h>
#include <assimp/scene.h>
#include <fmt/core.h>

#include <assimp/Importer.hpp>
#include <exception>
#include <new>

#include "base/text.h"
#include "base/try.h"
#include "kinds/mesh/classic/lines.h"
#include "kinds/mesh/worker/assimp/fbx/scene.h"
#include "kinds/mesh/worker/assimp/surfaces.h"

namespace galley {
namespace {

Error Unreadable(std::string_view cause) {
  return Invalid(fmt::format("the FBX file is damaged or cut short ({})", ValidUtf8(cause)),
                 "export the model again");
}

/// Returns the text with no BOM, with LF line ends, and with no blanks around a line.
std::string PlainLines(std::string_view text) {
  std::string plain;
  for (mesh::classic::LineReader lines(WithoutBom(text)); !lines.IsAtEnd();)
    plain.append(lines.Next()) += '\n';
  return plain;
}

/// Assimp catches what its own code throws, even for want of memory.
Error FailureOf(const Assimp::Importer& reader) {
  if (reader.GetException()) std::rethrow_exception(reader.GetException());
  return Unreadable(reader.GetErrorString());
}

/// The scene, in triangles, lasts as long as `reader`.
Result<const aiScene*> Parse(std::string_view file, Assimp::Importer& reader) {
  reader.SetPropertyBool(AI_CONFIG_IMPORT_FBX_READ_ANIMATIONS, false);
  reader.SetPropertyBool(AI_CONFIG_IMPORT_FBX_PRESERVE_PIVOTS, false);
  reader.SetPropertyBool(AI_CONFIG_IMPORT_REMOVE_EMPTY_BONES, false);
  reader.SetPropertyBool(AI_CONFIG_IMPORT_NO_SKELETON_MESHES, true);
  const aiScene* scene = reader.ReadFileFromMemory(file.data(), file.size(), 0, "fbx");
  if (scene == nullptr || scene->mRootNode == nullptr) return FailureOf(reader);
  GALLEY_TRY(assimp::CheckIndices(*scene));
  // Triangulation aborts on a mesh that claims to have polygons and has none.
  bool has_polygons = false;
  for (aiMesh* mesh : std::span(scene->mMeshes, scene->mNumMeshes)) {
    const bool has_some = std::ranges::any_of(std::span(mesh->mFaces, mesh->mNumFaces),
                                              [](const aiFace& face) { return face.mNumIndices > 3; });
    if (!has_some) mesh->mPrimitiveTypes &= ~unsigned{aiPrimitiveType_POLYGON};
    has_polygons = has_polygons || has_some;
  }
  if (!has_polygons) return scene;
  scene = reader.ApplyPostProcessing(aiProcess_Triangulate);
  if (scene == nullptr) return FailureOf(reader);
  return scene;
}

/// Assimp recurses that deep. Parents come before their children.
std::size_t DepthOf(std::span<const fbx::Node> nodes) {
  std::vector<std::size_t> depths;
  for (const fbx::Node& node : nodes) depths.push_back(1 + (node.parent ? depths[*node.parent] : 0));
  return depths.empty() ? 0 : std::ranges::max(depths);
}

Result<mesh::ModelRig> ImportFbx(ImportContext& context) {
  GALLEY_TRY(mesh::classic::CheckNotUtf16(AsText(context.Source())));
  GALLEY_ASSIGN(const fbx::Record root, fbx::ParseRecords(context.Source(), context));
  const fbx::Document document(root);
  GALLEY_ASSIGN(const std::vector<fbx::Node> nodes, fbx::ReadNodes(document));
  GALLEY_TRY(context.CheckLimit(Limit::kNesting, DepthOf(nodes)));

  const std::string_view file = AsText(context.Source());
  const std::string text = file.starts_with("Kaydara") ? "" : PlainLines(file);
  Assimp::Importer reader;
  GALLEY_ASSIGN(const aiScene* scene, Parse(text.empty() ? file : text, reader));
  mesh::ModelBuilder model(context);
  GALLEY_TRY(fbx::ReadScene(document, nodes, *scene, model));
  return model.Finish();
}

}  // namespace

Result<mesh::ModelRig> ReadWithAssimp(ImportContext& context) {
  try {
    return ImportFbx(context);
  } catch (const std::bad_alloc&) {
    throw;  // The worker's host reports this, and names the limit.
  } catch (const std::exception& exception) {
    return Unreadable(exception.what());
  }
}

}  // namespace galley
