#include "fuzz/targets/cooking.h"

#include "base/try.h"
#include "fuzz/targets/checks.h"
#include "fuzz/targets/seeds.h"
#include "fuzz/targets/walks.h"
#include "galley/builtin_kinds.h"
#include "kinds/mesh/import/model_formats.h"
#include "support/disk.h"
#include "support/fake_contexts.h"

namespace galley::fuzz {

InputLimits TightLimits() {
  InputLimits limits;
  limits.Set(Limit::kImageSide, 1024);
  limits.Set(Limit::kImagePixels, 1U << 14U);
  limits.Set(Limit::kVertices, 2000);
  limits.Set(Limit::kTriangles, 2000);
  limits.Set(Limit::kUnpackedBytes, 1);
  return limits;
}

Result<std::vector<ImportedAsset>> ImportGltfInput(ByteSpan input) {
  const std::string_view text = AsText(input);
  const bool is_glb = text.starts_with("glTF");
  const auto end = input.begin() +
                   static_cast<std::ptrdiff_t>(is_glb ? text.size() : std::min(text.find('\0'), text.size()));
  test::FakeImportContext context;
  context.limits = TightLimits();
  context.extension = is_glb ? "glb" : "gltf";
  context.source.assign(input.begin(), end);
  if (end != input.end()) context.files["flag.bin"].assign(end + 1, input.end());
  GALLEY_TRY(mesh::MakeModelImporters().front()->Import(context));
  return std::move(context.assets);
}

std::vector<Bytes> GltfSeeds() {
  std::vector<Bytes> seeds = FilesIn("seeds/gltf");
  const std::string joined = test::ReadText(Frozen("project/models/flag.gltf")) + '\0' +
                             test::ReadText(Frozen("project/models/flag.bin"));
  seeds.emplace_back(joined.begin(), joined.end());
  seeds.push_back(test::ReadBytes(Frozen("project/door.gltf", 3)));
  return seeds;
}

bool CookAndWalk(const ImportedAsset& asset) {
  static const std::vector<Module> modules = WithBuiltinModules();
  for (const Module& module : modules) {
    if (module.cooker->Info().name != asset.kind.Name()) continue;
    const Result<std::vector<CookPlan>> plans =
        module.cooker->Plan({.source = "a", .quality = Quality::kFast});
    if (!plans) return false;
    test::FakeCookContext context;
    context.limits = TightLimits();
    context.settings = plans->front().settings;
    context.product = asset.product;
    const Result<Bytes> cooked = module.cooker->Cook(context);
    if (!cooked) return false;
    Require(WalkCooked(asset.kind.Name(), SlicedBytes(*cooked)).value_or(true), "what has cooked opens");
    (void)module.cooker->Slices(*cooked);
    return true;
  }
  return false;
}

}  // namespace galley::fuzz
