// An asset of this kind exists for its product. Its cooked bytes only count the objects.
#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "formats/record_table.h"
#include "galley/exporter.h"
#include "galley/module.h"
#include "kinds/placements/update.h"
#include "steps/damaged_product.h"

namespace galley {
namespace {

using placements::kPlacementsKind;
using placements::Placements;

struct PlacementsHeader {
  FormatTag tag = {{'G', 'P', 'L', 'C'}, 1};
  std::uint32_t file_size = 0;
  std::uint32_t objects = 0;
  std::uint32_t collections = 0;
};

void WarnOfLag(const placements::SceneUpdate& update, JobContext& context) {
  std::vector<std::string> parts;
  for (const auto& [what, names] : {std::pair("adds", &update.added), std::pair("changes", &update.changed),
                                    std::pair("removes", &update.removed)}) {
    if (!names->empty()) parts.push_back(fmt::format("{} {}", what, placements::SomeNames(*names)));
  }
  context.Warn(fmt::format("the level is behind its scene, which {}", fmt::join(parts, "; ")),
               std::string(placements::kPlaceAgain));
}

/// Warns of each scene whose objects have changed since they were placed in the level.
Status CheckLevel(std::string_view level_text, CookContext& context) {
  const std::span<const CookInput> inputs = context.Inputs();
  const placements::LevelText text(level_text);
  for (std::size_t slot = 0; !inputs.empty() && slot < std::min(text.Scenes().size(), inputs[0].slots.size());
       ++slot) {
    // A model that is missing fails the level with an error of its own.
    const std::optional<std::size_t> input = inputs[0].slots[slot];
    if (!input) continue;
    const std::optional<Placements> model = Unpack<Placements>(inputs[*input].product);
    if (!model) return DamagedProduct("scene");
    placements::PlacedScene scene{.model = text.StringOf(text.Scenes()[slot], "model"),
                                  .collection = text.StringOf(text.Scenes()[slot], "collection")};
    scene.objects = model->ObjectsOf(scene.collection);
    if (const auto update = placements::UpdateScene(level_text, scene); update.IsBehind())
      WarnOfLag(update, context);
  }
  return {};
}

class PlacementsCooker final : public Cooker {
 public:
  StepInfo Info() const override {
    return {.name = std::string(kPlacementsKind), .input_kinds = {Kind(kPlacementsKind)}};
  }

  bool IsQuick(ByteSize /*cook_memory*/) const override { return true; }

  Result<Bytes> Cook(CookContext& context) const override {
    const std::optional<Placements> own = Unpack<Placements>(context.Product());
    if (!own) return DamagedProduct("scene");
    GALLEY_TRY(CheckLevel(own->level_text, context));
    PlacementsHeader header;
    for (const placements::Collection& collection : own->collections) {
      header.objects += static_cast<std::uint32_t>(collection.objects.size());
      if (!collection.name.empty()) ++header.collections;
    }
    ByteWriter file;
    file.Write(header);
    return FinishFile(file, header);
  }
};

class PlacementsExporter final : public Exporter {
 public:
  Result<nlohmann::ordered_json> Describe(const CookedAsset& asset) const override {
    GALLEY_ASSIGN(const auto header, ReadFileHeader<PlacementsHeader>(asset.bytes, "list of placements"));
    return nlohmann::ordered_json{{"objects", header.objects}, {"collections", header.collections}};
  }

  Result<Bytes> Export(const CookedAsset& /*asset*/, const ExportOptions& /*options*/) const override {
    return Unsupported("a model's placements cannot be exported",
                       "export one of its meshes, or a level that `galley place --scene` has put them in");
  }
};

}  // namespace

Module MakePlacementsModule() {
  return {.cooker = std::make_shared<PlacementsCooker>(),
          .exporter = std::make_shared<PlacementsExporter>(),
          .look = {0xdc7078, "M4 4h6v6H4zM14 6h6v6h-6zM7 14h6v6H7z"}};
}

}  // namespace galley
