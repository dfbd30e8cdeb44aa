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
#include "kinds/mesh/worker/assimp/collada_morphs.h"
#include "kinds/mesh/worker/assimp/context_files.h"
#include "kinds/mesh/worker/assimp/fbx/scene.h"
#include "kinds/mesh/worker/assimp/ply_and_stl.h"
#include "kinds/mesh/worker/assimp/scene.h"
#include "kinds/mesh/worker/assimp/surfaces.h"

namespace galley {
namespace {

using assimp::Format;

Format FormatOf(std::string_view extension) {
  if (extension == "fbx") return Format::kFbx;
  if (extension == "dae") return Format::kCollada;
  if (extension == "ply") return Format::kPly;
  return extension == "stl" ? Format::kStl : Format::kObj;
}

Error Unreadable(const ImportContext& context, std::string_view cause) {
  constexpr std::array kNames = {"FBX", "OBJ or MTL", "Collada", "PLY", "STL"};
  return Invalid(
      fmt::format("the {} file is damaged or cut short ({})",
                  kNames[static_cast<std::size_t>(FormatOf(context.Extension()))], ValidUtf8(cause)),
      "export the model again");
}

Result<std::string> PlainSource(ImportContext& context, Format format) {
  const std::string_view file = AsText(context.Source());
  if (format == Format::kStl) return assimp::PlainStl(file, context);
  GALLEY_TRY(assimp::CheckNotUtf16(file));
  if (format == Format::kPly) return assimp::PlainPly(file, context);
  if (format == Format::kCollada) return assimp::WithoutBlanksAroundText(WithoutBom(file));
  if (file.find('\0') == std::string_view::npos) return assimp::PlainObj(file, context);
  return Invalid("this is not a Wavefront OBJ file: it is not text",
                 "export the model again or, if a compiler made the file, have galley.toml ignore it");
}

/// Assimp catches what its own code throws, even for want of memory.
Error FailureOf(const ImportContext& context, const Assimp::Importer& reader) {
  if (reader.GetException()) std::rethrow_exception(reader.GetException());
  return Unreadable(context, reader.GetErrorString());
}

/// The scene, in triangles, lasts as long as `reader`.
Result<const aiScene*> Parse(ImportContext& context, assimp::ContextFiles& files, Assimp::Importer& reader) {
  reader.SetIOHandler(files.MakeIoSystem().release());
  reader.SetPropertyBool(AI_CONFIG_IMPORT_FBX_READ_ANIMATIONS, false);
  reader.SetPropertyBool(AI_CONFIG_IMPORT_FBX_PRESERVE_PIVOTS, false);
  reader.SetPropertyBool(AI_CONFIG_IMPORT_REMOVE_EMPTY_BONES, false);
  reader.SetPropertyBool(AI_CONFIG_IMPORT_NO_SKELETON_MESHES, true);
  const aiScene* scene = reader.ReadFile(files.SourceName(), 0);
  GALLEY_TRY(files.Check());
  if (scene == nullptr || scene->mRootNode == nullptr) return FailureOf(context, reader);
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
  if (scene == nullptr) return FailureOf(context, reader);
  return scene;
}

/// Assimp recurses that deep. Parents come before their children.
std::size_t DepthOf(std::span<const fbx::Node> nodes) {
  std::vector<std::size_t> depths;
  for (const fbx::Node& node : nodes) depths.push_back(1 + (node.parent ? depths[*node.parent] : 0));
  return depths.empty() ? 0 : std::ranges::max(depths);
}

Result<mesh::ModelRig> ImportFbx(ImportContext& context) {
  GALLEY_TRY(assimp::CheckNotUtf16(AsText(context.Source())));
  GALLEY_ASSIGN(const fbx::Record root, fbx::ParseRecords(context.Source(), context));
  const fbx::Document document(root);
  GALLEY_ASSIGN(const std::vector<fbx::Node> nodes, fbx::ReadNodes(document));
  GALLEY_TRY(context.CheckLimit(Limit::kNesting, DepthOf(nodes)));

  const std::string_view file = AsText(context.Source());
  const std::string text = file.starts_with("Kaydara") ? "" : assimp::PlainLines(file);
  assimp::ContextFiles files(context, text.empty() ? file : text);
  Assimp::Importer reader;
  GALLEY_ASSIGN(const aiScene* scene, Parse(context, files, reader));
  mesh::ModelBuilder model(context);
  GALLEY_TRY(fbx::ReadScene(document, nodes, *scene, model));
  return model.Finish();
}

Result<mesh::ModelRig> ImportOtherFormat(ImportContext& context, Format format) {
  GALLEY_ASSIGN(std::string source, PlainSource(context, format));
  assimp::TextFacts facts;
  std::vector<assimp::ColladaMorph> morphs;
  if (format == Format::kCollada) {
    GALLEY_ASSIGN(facts.collada, assimp::ScanCollada(source, context));
    morphs = assimp::TakeMorphs(source);
  }
  assimp::ContextFiles files(context, source);
  Assimp::Importer reader;
  GALLEY_ASSIGN(const aiScene* scene, Parse(context, files, reader));
  assimp::AttachMorphs(morphs, *scene);
  facts.mtl = files.GetMtlMaterials();
  mesh::ModelBuilder model(context);
  GALLEY_TRY(assimp::ReadScene(*scene, format, facts, model));
  return model.Finish();
}

}  // namespace

Result<mesh::ModelRig> ReadWithAssimp(ImportContext& context) {
  const Format format = FormatOf(context.Extension());
  try {
    return format == Format::kFbx ? ImportFbx(context) : ImportOtherFormat(context, format);
  } catch (const std::bad_alloc&) {
    throw;  // The worker's host reports this, and names the limit.
  } catch (const std::exception& exception) {
    return Unreadable(context, exception.what());
  }
}

}  // namespace galley
