#include "kinds/mesh/worker/assimp/collada_morphs.h"

#include <assimp/CreateAnimMesh.h>
#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <memory>
#include <span>

#include "kinds/mesh/worker/assimp/collada_text.h"

namespace galley::assimp {
namespace {

constexpr const char* kTargetsNode = "$galley$targets";

/// The words inside the first element that starts with `open`.
std::vector<std::string> WordsOf(std::string_view text, std::string_view open) {
  const std::size_t start = text.find('>', text.find(open));
  if (start == std::string_view::npos) return {};
  const std::string_view inside = text.substr(start + 1, text.find('<', start) - start - 1);
  std::vector<std::string> words;
  for (std::size_t at = inside.find_first_not_of(kXmlBlanks); at != std::string_view::npos;) {
    const std::size_t end = inside.find_first_of(kXmlBlanks, at);
    words.emplace_back(inside.substr(at, end - at));
    at = inside.find_first_not_of(kXmlBlanks, end);
  }
  return words;
}

ColladaMorph ReadMorph(std::string_view text) {
  auto attributes = AttributesOf(text);
  ColladaMorph morph{attributes["source"].erase(0, 1),
                     WordsOf(text, "<IDREF_array"),
                     {},
                     attributes["method"] == "RELATIVE"};
  for (const std::string& word : WordsOf(text, "<float_array"))
    std::from_chars(word.data(), word.data() + word.size(), morph.weights.emplace_back());
  morph.weights.resize(morph.targets.size());
  return morph;
}

/// A geometry has a mesh for each of its materials, and each use of it may have its own.
std::vector<aiMesh*> MeshesCalled(std::string_view id, const aiNode& node, const aiScene& scene) {
  std::vector<aiMesh*> found;
  for (const unsigned index : std::span(node.mMeshes, node.mNumMeshes)) {
    if (index < scene.mNumMeshes && id == scene.mMeshes[index]->mName.C_Str())
      found.push_back(scene.mMeshes[index]);
  }
  return found;
}

void Attach(const ColladaMorph& morph, const aiNode& node, const aiNode& targets, const aiScene& scene) {
  const std::vector<aiMesh*> meshes = MeshesCalled(morph.mesh, node, scene);
  for (std::size_t piece = 0; piece < meshes.size(); ++piece) {
    aiMesh& mesh = *meshes[piece];
    if (mesh.mAnimMeshes != nullptr || morph.targets.empty()) continue;
    mesh.mMethod = morph.is_relative ? aiMorphingMethod_MORPH_RELATIVE : aiMorphingMethod_MORPH_NORMALIZED;
    mesh.mAnimMeshes = new aiAnimMesh*[morph.targets.size()];  // The mesh owns it.
    for (std::size_t i = 0; i < morph.targets.size(); ++i) {
      const std::vector<aiMesh*> pieces = MeshesCalled(morph.targets[i], targets, scene);
      // One with no vertices is refused by name later.
      aiAnimMesh* shape = piece < pieces.size() ? Assimp::aiCreateAnimMesh(pieces[piece]) : new aiAnimMesh;
      shape->mName = morph.targets[i];
      shape->mWeight = morph.weights[i];
      mesh.mAnimMeshes[mesh.mNumAnimMeshes++] = shape;
    }
  }
}

}  // namespace

std::vector<ColladaMorph> TakeMorphs(std::string& text) {
  constexpr std::string_view kOpen = "<controller";
  constexpr std::string_view kClose = "</controller>";
  std::vector<ColladaMorph> morphs;
  std::string instances;
  for (std::size_t at = text.find("<morph "); at != std::string::npos; at = text.find("<morph ")) {
    const std::size_t start = text.rfind(kOpen, at);
    const std::size_t end = text.find(kClose, at);
    if (start == std::string::npos || end == std::string::npos) break;
    const ColladaMorph& morph =
        morphs.emplace_back(ReadMorph(std::string_view(text).substr(at + 6, end - at - 6)));
    const std::string link =
        "\"#" + AttributesOf(std::string_view(text).substr(start + kOpen.size()))["id"] + '"';
    text.erase(start, end + kClose.size() - start);
    for (std::size_t use = text.find(link); use != std::string::npos; use = text.find(link, use + 1))
      text.replace(use, link.size(), "\"#" + morph.mesh + '"');
    for (const std::string& target : morph.targets)
      instances += fmt::format(R"(<instance_geometry url="#{}"/>)", target);
  }
  const std::string node = fmt::format(R"(<node id="{}">{}</node>)", kTargetsNode, instances);
  for (std::size_t at = 0; !morphs.empty() && (at = text.find("</visual_scene>", at)) != std::string::npos;
       at += node.size() + 1)
    text.insert(at, node);
  return morphs;
}

void AttachMorphs(const std::vector<ColladaMorph>& morphs, const aiScene& scene) {
  aiNode& root = *scene.mRootNode;
  if (root.mNumChildren == 0 || root.mChildren[root.mNumChildren - 1]->mName != aiString(kTargetsNode))
    return;
  const std::unique_ptr<aiNode> targets(root.mChildren[--root.mNumChildren]);
  for (std::vector<const aiNode*> pending = {&root}; !pending.empty();) {
    const aiNode& node = *pending.back();
    pending.pop_back();
    for (const ColladaMorph& morph : morphs) Attach(morph, node, *targets, scene);
    pending.insert(pending.end(), node.mChildren, node.mChildren + node.mNumChildren);
  }
}

}  // namespace galley::assimp
