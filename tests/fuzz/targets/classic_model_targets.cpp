// The readers of FBX, of OBJ with MTL, of PLY and of STL.
#include "fuzz/targets/cooking.h"
#include "fuzz/targets/seeds.h"
#include "fuzz/targets/target.h"
#include "kinds/mesh/import/model_formats.h"
#include "support/fake_contexts.h"

namespace galley::fuzz {
namespace {

/// An OBJ input is the model, then a form feed, then the file a.mtl.
bool RunClassicModel(const std::string& extension, ByteSpan input) {
  const auto end = extension == "obj" ? std::ranges::find(input, '\f') : input.end();
  test::FakeImportContext context;
  context.limits = TightLimits();
  context.extension = extension;
  context.source.assign(input.begin(), end);
  if (end != input.end()) context.files["a.mtl"].assign(end + 1, input.end());
  for (const auto& importer : mesh::MakeModelImporters()) {
    if (importer->CanImport(extension) && !importer->Import(context)) return false;
  }
  for (const ImportedAsset& asset : context.assets) CookAndWalk(asset);
  return true;
}

}  // namespace

std::vector<Target> ClassicModelTargets() {
  std::vector<Target> targets;
  for (const std::string extension : {"fbx", "obj", "ply", "stl"}) {
    targets.push_back({extension, [=](ByteSpan input) { return RunClassicModel(extension, input); },
                       [=] { return FilesIn("seeds/" + extension); }});
  }
  return targets;
}

}  // namespace galley::fuzz
