#include <nlohmann/json.hpp>

#include "base/try.h"
#include "galley/atlas_view.h"
#include "galley/exporter.h"
#include "galley/module.h"
#include "kinds/atlas/importer.h"
#include "steps/json_file.h"
#include "steps/product_cooker.h"

namespace galley {
namespace {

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
    return AsJsonFile(keys);
  }
};

}  // namespace

Module MakeAtlasModule() {
  return {.importers = {atlas::MakeImporter()},
          .cooker = std::make_shared<ProductCooker>(AtlasView::kKind),
          .exporter = std::make_shared<AtlasExporter>(),
          .look = {0x6b82e0, "M4 4h16v16H4zM4 13h9M13 4v16M13 9h7"}};
}

}  // namespace galley
