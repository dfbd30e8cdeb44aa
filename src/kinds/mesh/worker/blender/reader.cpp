#include "kinds/mesh/worker/blender/reader.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/try.h"
#include "kinds/mesh/gltf/reader.h"
#include "kinds/mesh/import/settings.h"
#include "kinds/mesh/worker/blender/run_blender.h"
#include "steps/forwarding_import.h"

namespace galley {
namespace {

/// The source's context, but with the exported GLB for its source, and holding back the assets.
class ExportContext final : public ForwardingImport {
 public:
  ExportContext(ImportContext& outer, const blender::Export& exported, std::vector<ImportedAsset>& assets)
      : ForwardingImport(outer),
        outer_(outer),
        glb_(exported.glb),
        assets_(assets),
        settings_(outer.GetSettings()) {
    settings_.Set("scale", ReadSettings<mesh::SourceSpaceSettings>(settings_).scale * exported.unit);
  }

  ByteSpan Source() const override { return glb_; }
  std::string_view Extension() const override { return "glb"; }
  void Add(ImportedAsset asset) override { assets_.push_back(std::move(asset)); }

  const Settings& GetSettings() const override { return settings_; }
  Result<ByteSpan> Read(std::string_view path, PathSearch search) override {
    return outer_.Read(path, search);
  }

 private:
  ImportContext& outer_;
  ByteSpan glb_;
  std::vector<ImportedAsset>& assets_;
  Settings settings_;
};

/// An image that Blender embedded just as its file has it becomes a reference to that file, and leaves
/// `images`.
void ReferToImageFiles(std::vector<ImportedAsset>& assets, std::map<Hash, blender::StagedImage>& images) {
  std::map<std::pair<Kind, std::string>, Hash> files;
  std::erase_if(assets, [&](const ImportedAsset& asset) {
    const Hash content = Hash::Of(asset.product);
    if (images.contains(content)) files[{asset.kind, asset.name}] = content;
    return images.contains(content);
  });
  for (ImportedAsset& asset : assets) {
    for (Reference& reference : asset.references) {
      const auto file = files.find({reference.kind, reference.name});
      if (file == files.end() || !reference.path.empty()) continue;
      reference.path = images.at(file->second).path;
      reference.name.clear();
      reference.search = PathSearch::kNearby;
    }
  }
  for (const auto& [asset, content] : files) images.erase(content);
}

}  // namespace

Result<mesh::ModelRig> ReadWithBlender(WorkerContext& worker) {
  ImportContext& context = *worker.Import();
  GALLEY_ASSIGN(const std::string scratch, worker.ScratchFolder());
  const DiskPath folder(scratch);
  GALLEY_ASSIGN(blender::Stage stage, blender::StageBlend(context, folder));
  GALLEY_ASSIGN(const blender::Export exported, blender::RunBlender(stage, folder, context.GetSettings()));
  exported.ReportOmissions(context);
  std::vector<ImportedAsset> assets;
  ExportContext as_gltf(context, exported, assets);
  GALLEY_ASSIGN(mesh::ModelRig rig, mesh::gltf::ReadGltf(as_gltf));

  ReferToImageFiles(assets, stage.images);
  for (ImportedAsset& asset : assets) context.Add(std::move(asset));
  for (const auto& [content, image] : stage.images) {
    if (image.error && std::ranges::count(exported.images, image.staged) > 0)
      context.Warn("an image is taken as white, because it cannot be read: " + image.error->message,
                   image.error->help);
  }
  for (const std::string& object : exported.lost_shape_keys) {
    context.Warn(fmt::format("\"{}\" loses its shape keys, because its modifiers are applied", object),
                 "apply or remove the modifiers in Blender, or set apply_modifiers = false");
  }
  return rig;
}

}  // namespace galley
