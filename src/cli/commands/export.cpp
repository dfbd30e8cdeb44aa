#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "base/try.h"
#include "cli/catalog.h"
#include "cli/output_file.h"

namespace galley::cli {
namespace {

class CatalogLibrary final : public AssetLibrary {
 public:
  explicit CatalogLibrary(const Catalog& catalog) : catalog_(catalog) {}

  Result<LibraryAsset> Read(AssetId id) const override {
    GALLEY_ASSIGN(const ManifestAsset asset, catalog_.FindAsset(id.ToString()));
    Result<Bytes> bytes = catalog_.ReadCooked(asset);
    if (!bytes) return Within(std::string(asset.name), bytes.GetError());
    return LibraryAsset{
        std::string(asset.name), *std::move(bytes), {asset.dependencies.begin(), asset.dependencies.end()}};
  }

  std::vector<AssetId> UsersOf(AssetId id, std::string_view kind) const override {
    std::vector<AssetId> users;
    for (const ManifestAsset& asset : catalog_.Assets()) {
      if (asset.kind == kind && std::ranges::count(asset.dependencies, id) > 0) users.push_back(asset.id);
    }
    return users;
  }

 private:
  const Catalog& catalog_;
};

class Export final : public Command {
 public:
  CommandSpec Spec() override {
    return {"export",
            "Decode an asset's cooked bytes to an ordinary file",
            {{"ASSET", "An id, a name, or a source's path", &asset_, Argument::Need::kRequired},
             {"-o,--output",
              "The file to write. Its extension chooses the format: .png for a texture, .glb for a mesh, and "
              "so on. "
              "A wrong one gets a list of those that suit the asset",
              &output_, Argument::Need::kRequired},
             {"--mip", "Which mip level. Default: 0, the largest", &mip_},
             {"--lod", "Which level of detail. Default: 0, the finest", &lod_},
             {"--variant", "Which variant of a shader, as K=V,K=V. Default: the first value of each keyword",
              &variant_},
             platform_.Spec()}};
  }

  Result<ExitCode> Run(const CommonOptions& common) override {
    GALLEY_ASSIGN(const Catalog catalog, Catalog::Open(common, platform_));
    const Result<ManifestAsset> asset = catalog.FindAsset(asset_);
    if (!asset) return Fail(common, "", asset.GetError());
    const Exporter* exporter = catalog.GetProject().Steps().ExporterFor(Kind(asset->kind));
    const Result<Bytes> cooked = catalog.ReadCooked(*asset);
    if (!cooked) return Fail(common, asset->name, cooked.GetError());
    const CatalogLibrary library(catalog);
    const Result<Bytes> file = exporter == nullptr
                                   ? cooked
                                   : exporter->Export({*cooked, asset->dependencies, &library},
                                                      {ExtensionOf(output_), mip_, lod_, variant_});
    if (!file) return Within(std::string(asset->name), file.GetError());
    const DiskPath& root = catalog.GetProject().Root();
    const OutputFile output{.path = DiskPath(output_),
                            .command = "galley export",
                            .subject = asset->id.ToString(),
                            .project = root};
    GALLEY_TRY(WriteOutputOf(root / asset->source, output, *file));

    if (common.json) {
      PrintJson({{"id", asset->id.ToString()}, {"output", output_}, {"size", file->size()}});
    } else {
      PrintLine(fmt::format("wrote {} ({})", output_, SizeText({file->size()})));
    }
    return ExitCode::kDone;
  }

 private:
  std::string asset_;
  std::string output_;
  unsigned mip_ = 0;
  unsigned lod_ = 0;
  std::string variant_;
  PlatformOption platform_;
};

}  // namespace

std::unique_ptr<Command> MakeExport() {
  return std::make_unique<Export>();
}

}  // namespace galley::cli
