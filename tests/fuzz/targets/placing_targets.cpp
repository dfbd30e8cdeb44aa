// The code that places a scene's objects in the text of a level.
#include "fuzz/targets/checks.h"
#include "fuzz/targets/target.h"
#include "kinds/placements/update.h"
#include "steps/toml_file.h"

namespace galley::fuzz {
namespace {

using placements::BodyKind;

/// The scene at two times. Between them one object moves, one is renamed, one goes and one comes.
std::vector<placements::Object> ObjectsToPlace(bool is_later) {
  std::vector<placements::Object> objects = {
      {"Crate",
       "Crate",
       {.translation = {is_later ? 1.0F : 2.0F, 0, 0}},
       placements::Body{BodyKind::kMesh, "Crate"}},
      {"House", is_later ? "Hut" : "House", {}, placements::Body{BodyKind::kPrefab, "House"}},
      {"Lamp", is_later ? "Lamp" : "Lamp.2", {.translation = {0, is_later ? 3.0F : 4.0F, 0}}}};
  objects.back().light.emplace();
  if (is_later) objects.front().properties = {{"loot.gold", ParameterType::kNumbers, {5}}};
  return objects;
}

placements::SceneUpdate PlaceObjects(std::string_view text, bool is_later) {
  const std::vector<placements::Object> objects = ObjectsToPlace(is_later);
  return placements::UpdateScene(text, {"asset:town", "town.blend", "", objects,
                                        [](const placements::Body& body) { return body.name; }});
}

bool RunPlacing(ByteSpan input) {
  if (!ParseAnyToml(AsText(input))) return false;
  const std::string placed = PlaceObjects(AsText(input), true).text;
  if (!ParseAnyToml(placed)) return false;
  Require(PlaceObjects(placed, true).added.empty(), "an object is placed only once");
  return true;
}

std::vector<Bytes> PlacedLevels() {
  const std::string placed = PlaceObjects("version = 1\n", false).text;
  std::string edited = placed;
  edited.insert(edited.find("name = \"Crate\""), "properties = { hp = 3 }  # Tough.\n");
  return {Bytes(placed.begin(), placed.end()), Bytes(edited.begin(), edited.end())};
}

}  // namespace

std::vector<Target> PlacingTargets() {
  return {{"placing", RunPlacing, PlacedLevels}};
}

}  // namespace galley::fuzz
