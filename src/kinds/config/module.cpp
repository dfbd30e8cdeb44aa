#include <nlohmann/json.hpp>

#include "base/text.h"
#include "base/try.h"
#include "galley/exporter.h"
#include "galley/module.h"
#include "kinds/config/to_json.h"
#include "kinds/config/tree.h"
#include "steps/json_file.h"
#include "steps/other_tools.h"
#include "steps/product_cooker.h"

namespace galley {
namespace {

class ConfigImporter final : public Importer {
 public:
  StepInfo Info() const override { return {.name = "config_file"}; }
  bool CanImport(std::string_view extension) const override { return extension == "asset"; }

  IncludeTest GetIncludeTest() const override { return SkipUnityFile; }

  bool IsQuick(std::string_view /*extension*/, ByteSize size) const override { return size < kQuickToml; }

  Status Import(ImportContext& context) const override {
    const std::string_view text = AsText(context.Source());
    if (WithoutBom(text).starts_with("%YAML"))
      return Invalid("is Unity's YAML, and not TOML", "have galley.toml ignore it");
    GALLEY_ASSIGN(const toml::table root, ParseAnyToml(text, &context));
    ReferenceList references;
    GALLEY_TRY(AddReferencesIn(root, references));
    GALLEY_ASSIGN(Bytes tree, WriteTree(root, references));
    context.Add(
        {.kind = Kind(ConfigView::kKind), .product = std::move(tree), .references = references.Take()});
    return {};
  }
};

class ConfigExporter final : public Exporter {
 public:
  Result<nlohmann::ordered_json> Describe(const CookedAsset& asset) const override {
    GALLEY_ASSIGN(const ConfigView config, ConfigView::Open(asset.bytes));
    nlohmann::ordered_json keys = nlohmann::ordered_json::array();
    for (std::uint32_t i = 0; i < config.Root().Count(); ++i)
      keys.push_back(ValidUtf8(config.Root()[i].Key()));
    return nlohmann::ordered_json{{"keys", std::move(keys)}};
  }

  Result<Bytes> Export(const CookedAsset& asset, const ExportOptions& options) const override {
    if (options.extension != "json")
      return Unsupported("a config cannot be exported as ." + options.extension, "use .json");
    GALLEY_ASSIGN(const ConfigView config, ConfigView::Open(asset.bytes));
    return AsJsonFile(ConfigToJson(config.Root(), asset.slots));
  }
};

}  // namespace

nlohmann::ordered_json ConfigToJson(const ConfigValue& value, std::span<const AssetId> slots) {
  using Json = nlohmann::ordered_json;
  if (const auto flag = value.Bool()) return *flag;
  if (const auto whole = value.Integer()) return *whole;
  if (const auto real = value.Number()) return *real;
  if (const auto text = value.Text()) return ValidUtf8(*text);
  if (const auto slot = value.ReferenceSlot(); slot && *slot < slots.size())
    return "asset:" + slots[*slot].ToString();
  Json json = value.Type() == ConfigType::kTable ? Json::object() : Json::array();
  for (std::uint32_t i = 0; i < value.Count(); ++i)
    (json.is_object() ? json[ValidUtf8(value[i].Key())] : json[i]) = ConfigToJson(value[i], slots);
  return json;
}

Module MakeConfigModule() {
  return {.importers = {std::make_shared<ConfigImporter>()},
          .cooker = std::make_shared<ProductCooker>(ConfigView::kKind),
          .exporter = std::make_shared<ConfigExporter>(),
          .look = {0x8d949c, "M4 7h16M4 12h16M4 17h16M9 5v4M15 10v4M8 15v4"}};
}

}  // namespace galley
