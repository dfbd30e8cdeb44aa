#include <nlohmann/json.hpp>

#include "base/text.h"
#include "galley/exporter.h"
#include "galley/module.h"
#include "geometry/engine_space.h"
#include "kinds/config/to_json.h"
#include "kinds/level/canonical.h"
#include "kinds/level/importer.h"
#include "kinds/level/writer.h"
#include "steps/damaged_product.h"
#include "steps/json_file.h"

namespace galley {
namespace {

class LevelCooker final : public Cooker {
 public:
  StepInfo Info() const override {
    return {.name = std::string(LevelView::kKind), .version = 2, .settings = SpecsOf<SpaceSettings>()};
  }

  bool IsQuick(ByteSize /*cook_memory*/) const override { return true; }

  Result<Bytes> Cook(CookContext& context) const override {
    std::optional<level::CanonicalLevel> level = Unpack<level::CanonicalLevel>(context.Product());
    if (!level) return DamagedProduct("level");
    GALLEY_ASSIGN(const Space space, ChosenSpace(context.GetSettings()));
    return level::WriteLevel(*level, space);
  }
};

class LevelExporter final : public Exporter {
 public:
  using Json = nlohmann::ordered_json;

  Result<Json> Describe(const CookedAsset& asset) const override {
    constexpr std::array kBakes = {"navmesh", "bvh", "lightmap", "tiles"};
    GALLEY_ASSIGN(const LevelView level, LevelView::Open(asset.bytes));
    Json json = {{"actors", level.ActorCount()}, {"lights", level.LightCount()}};
    for (std::size_t i = 0; i < kBakes.size(); ++i)
      json[kBakes[i]] = IdIn(asset, level.BakeSlot(static_cast<LevelBake>(i)));
    return json;
  }

  Result<Bytes> Export(const CookedAsset& asset, const ExportOptions& options) const override {
    if (options.extension != "json")
      return Unsupported("a level cannot be exported as ." + options.extension, "use .json");
    GALLEY_ASSIGN(const LevelView level, LevelView::Open(asset.bytes));
    GALLEY_ASSIGN(Json json, Describe(asset));
    json["properties"] = ConfigToJson(level.Properties(), asset.slots);
    json["actors"] = json["lights"] = Json::array();
    for (std::uint32_t i = 0; i < level.ActorCount(); ++i) {
      const Actor actor = level.ActorAt(i);
      json["actors"].push_back({{"id", actor.id.ToString()},
                                {"name", ValidUtf8(actor.name)},
                                {"mesh", IdIn(asset, actor.mesh)},
                                {"prefab", IdIn(asset, actor.prefab)},
                                {"collision", IdIn(asset, actor.collision)},
                                {"position", AsPrinted(actor.transform.translation)},
                                {"rotation", AsPrinted(actor.transform.rotation)},
                                {"scale", AsPrinted(actor.transform.scale)},
                                {"static", actor.is_static},
                                {"visible", actor.is_visible},
                                {"collides", actor.collides},
                                {"casts_shadow", actor.casts_shadow},
                                {"navigation", actor.shapes_navigation},
                                {"light", actor.light ? Json(*actor.light) : Json()},
                                {"camera", actor.camera ? CameraToJson(*actor.camera) : Json()},
                                {"properties", ConfigToJson(actor.properties, asset.slots)}});
    }
    for (std::uint32_t i = 0; i < level.LightCount(); ++i)
      json["lights"].push_back(LightToJson(level.LightAt(i)));
    return AsJsonFile(json);
  }

 private:
  static Json LightToJson(const LevelLight& light) {
    Json json = {{"type", level::kLightTypes.at(static_cast<std::size_t>(light.type))},
                 {"color", AsPrinted(light.color)},
                 {"intensity", AsPrinted(light.intensity)},
                 {"position", AsPrinted(light.position)},
                 {"direction", AsPrinted(light.direction)},
                 {"radius", AsPrinted(light.radius)},
                 {"range", AsPrinted(light.range)},
                 {"baked", light.is_baked != 0}};
    if (light.type == LightType::kSpot)
      json.update(
          {{"inner_angle", AsPrinted(light.inner_angle)}, {"outer_angle", AsPrinted(light.outer_angle)}});
    if (light.type == LightType::kArea)
      json.update({{"width", AsPrinted(light.width)}, {"height", AsPrinted(light.height)}});
    return json;
  }

  static Json CameraToJson(const LevelCamera& camera) {
    return {{"type", level::kProjections.at(static_cast<std::size_t>(camera.projection))},
            {"direction", AsPrinted(camera.direction)},
            {"up", AsPrinted(camera.up)},
            {"fov", AsPrinted(camera.fov)},
            {"height", AsPrinted(camera.height)},
            {"aspect", AsPrinted(camera.aspect)},
            {"near", AsPrinted(camera.clip_start)},
            {"far", AsPrinted(camera.clip_end)}};
  }

  static Json IdIn(const CookedAsset& asset, std::optional<std::uint32_t> slot) {
    return slot && *slot < asset.slots.size() ? Json(asset.slots[*slot].ToString()) : Json();
  }
};

}  // namespace

Module MakeLevelModule() {
  return {.cooker = std::make_shared<LevelCooker>(),
          .exporter = std::make_shared<LevelExporter>(),
          .look = {0xdc7078, "M3 6l6-2 6 2 6-2v14l-6 2-6-2-6 2zM9 4v14M15 6v14"},
          .make_importer = level::MakeImporter};
}

}  // namespace galley
