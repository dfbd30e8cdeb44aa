#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "base/try.h"
#include "cli/catalog.h"

namespace galley::cli {
namespace {

class List final : public Command {
 public:
  CommandSpec Spec() override { return {"list", "List the cooked assets", {platform_.Spec()}}; }

  Result<ExitCode> Run(const CommonOptions& common) override {
    GALLEY_ASSIGN(const Catalog catalog, Catalog::Open(common, platform_));
    const std::vector<ManifestAsset> assets = catalog.Assets();
    if (assets.empty())
      PrintErrorLine("Nothing has been cooked in " + catalog.GetProject().Root().Text() +
                     ". `galley cook` does so, or says why it cannot.");
    Json list = Json::array();
    for (const ManifestAsset& asset : assets) {
      if (common.json) {
        list.push_back(catalog.ToJson(asset));
      } else {
        PrintLine(fmt::format("{}  {:<9} {:<6} {:>9}  {}", asset.id.ToString(), asset.kind,
                              ToString(catalog.StateOf(asset)), SizeText(asset.size), asset.name));
      }
    }
    if (common.json) PrintJson(list);
    return ExitCode::kDone;
  }

 private:
  PlatformOption platform_;
};

}  // namespace

std::unique_ptr<Command> MakeList() {
  return std::make_unique<List>();
}

}  // namespace galley::cli
