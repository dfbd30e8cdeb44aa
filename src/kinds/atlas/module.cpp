#include "kinds/atlas/module.h"

#include <nlohmann/json.hpp>

#include "base/try.h"
#include "galley/atlas_view.h"
#include "kinds/atlas/importer.h"

namespace galley {
namespace {

class AtlasCooker final : public Cooker {
 public:
  StepInfo Info() const override { return {.name = std::string(AtlasView::kKind), .version = 1}; }
  Result<Bytes> Cook(CookContext& context) const override {
    return Bytes(context.Product().begin(), context.Product().end());
  }
};

class AtlasExporter final : public Exporter {
 public:
  Result<nlohmann::ordered_json> Describe(const CookedAsset& asset) const override {
    GALLEY_ASSIGN(const AtlasView atlas, AtlasView::Open(asset.bytes));
    if (asset.slots.size() != atlas.PageCount())
      return Invalid("the atlas and the manifest disagree on its pages", "cook it again");
    nlohmann::ordered_json keys;
    for (std::uint32_t page = 0; page < atlas.PageCount(); ++page)
      keys["pages"].push_back({{"texture", asset.slots[page].ToString()},
                               {"width", atlas.PageSize(page)[0]},
                               {"height", atlas.PageSize(page)[1]}});
    for (std::uint32_t i = 0; i < atlas.SpriteCount(); ++i) {
      const Sprite sprite = atlas.SpriteAt(i);
      keys["sprites"].push_back({{"name", sprite.name},
                                 {"page", sprite.page},
                                 {"x", sprite.x},
                                 {"y", sprite.y},
                                 {"width", sprite.width},
                                 {"height", sprite.height},
                                 {"pivot", sprite.pivot},
                                 {"border", sprite.border}});
    }
    return keys;
  }

  Result<Bytes> Export(const CookedAsset& asset, const ExportOptions& options) const override {
    if (options.extension != "json")
      return Unsupported("an atlas cannot be exported as ." + options.extension,
                         "use .json, or export a page: <name>#texture/page0");
    GALLEY_ASSIGN(const nlohmann::ordered_json keys, Describe(asset));
    const std::string text = keys.dump(2) + '\n';
    return Bytes(text.begin(), text.end());
  }
};

}  // namespace

KindModule MakeAtlasModule() {
  KindModule module = {.cooker = std::make_unique<AtlasCooker>(),
                       .exporter = std::make_unique<AtlasExporter>()};
  module.importers.push_back(atlas::MakeImporter());
  return module;
}

}  // namespace galley
