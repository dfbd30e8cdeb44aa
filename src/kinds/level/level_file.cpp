#include "kinds/level/level_file.h"

#include <fmt/format.h>

#include "base/text.h"
#include "geometry/euler.h"
#include "kinds/level/builtin_meshes.h"
#include "steps/toml_values.h"

namespace galley::level {
namespace {

/// Beyond this, floats are centimetres apart.
constexpr NumberRange kCoordinates{-1e6, 1e6};

struct BakeOption {
  const char* name;
  double value;
  NumberRange range;
};

struct BakeTable {
  const char* name;
  std::vector<BakeOption> options;
};

/// In the order of LevelBake.
std::array<BakeTable, 4> BakeTables() {
  return {{{"navmesh",
            {{"agent_radius", 0.4, {0, 50}},
             {"agent_height", 1.8, {0.05, 100}},
             {"max_step", 0.4, {0, 100}},
             {"max_slope", 45, {0, 89}},
             {"cell_size", 0.2, {0.01, 10}},
             {"cell_height", 0.1, {0.01, 10}},
             {"tile_size", 12.8, {1, 1000}},
             {"min_area", 1, {0, 1e4}}}},
           {"bvh", {}},
           {"lightmap",
            {{"texels_per_metre", 8, {0.001, 1000}},
             {"page_size", 2048, {64, 8192}},
             {"bounces", 2, {0, 16}},
             {"samples", 0, {0, 65536}}}},
           {"tiles", {{"size", 32, {1, 1e6}}}}}};
}

Result<std::optional<Settings>> ReadBake(const toml::table& root, const BakeTable& bake) {
  if (!root.contains(bake.name)) return std::nullopt;
  GALLEY_ASSIGN(const toml::table* table, TableAt(root, bake.name));
  std::vector<std::string> keys = {"enabled"};
  Settings settings;
  for (const BakeOption& option : bake.options) {
    keys.emplace_back(option.name);
    auto value = static_cast<float>(option.value);
    GALLEY_TRY(ReadNumbers(*table, option.name, {&value, 1}, option.range));
    settings.Set(option.name, double{value});
  }
  GALLEY_TRY(CheckKeys(*table, keys));
  bool is_enabled = true;
  GALLEY_TRY(ReadFlag(*table, "enabled", is_enabled));
  return is_enabled ? std::optional(std::move(settings)) : std::nullopt;
}

Result<JointTransform> ReadTransform(const toml::table& table) {
  JointTransform transform;
  GALLEY_TRY(ReadNumbers(table, "position", transform.translation, kCoordinates));
  const bool is_even = table["scale"].is_number();
  GALLEY_TRY(ReadNumbers(table, "scale", std::span(transform.scale).first(is_even ? 1 : 3), kCoordinates));
  if (is_even) transform.scale.fill(transform.scale[0]);
  const toml::node* rotation = table.get("rotation");
  if (rotation == nullptr) return transform;
  GALLEY_ASSIGN(const std::vector<float> numbers, NumbersIn(*rotation, "rotation", kCoordinates));
  // Four larger numbers are three angles, one of them with a decimal comma.
  const bool is_quaternion = numbers.size() == 4 && std::ranges::count(numbers, 0.0F) < 4 &&
                             std::ranges::all_of(numbers, [](float each) { return std::abs(each) < 1.01F; });
  if (!is_quaternion && numbers.size() != 3)
    return ErrorAt(*rotation,
                   "rotation must be three angles in degrees, or a unit quaternion as [x, y, z, w]",
                   numbers.size() > 3 ? kDecimalPointHelp : "");
  const Vector xyz{numbers[0], numbers[1], numbers[2]};
  transform.rotation =
      Narrow(Normalized(is_quaternion ? Quaternion{xyz, numbers[3]} : FromEuler(xyz, "xyz")));
  return transform;
}

Result<std::optional<Reference>> ReadBody(const toml::table& table) {
  GALLEY_ASSIGN(const auto mesh, TextAt(table, "mesh"));
  GALLEY_ASSIGN(const auto prefab, TextAt(table, "prefab"));
  if (mesh && prefab)
    return ErrorAt(*table.get("prefab"), "an actor has a mesh or a prefab, and not both",
                   "make it two actors");
  const std::string text = mesh.value_or(prefab.value_or(""));
  if (text.empty()) return std::nullopt;
  const toml::node& node = *table.get(mesh ? "mesh" : "prefab");
  const Kind kind(mesh ? mesh::kMeshKind : LevelView::kKind);
  const bool is_builtin = mesh && text.starts_with(kBuiltinMark);
  if (is_builtin && !IsBuiltinMesh(text.substr(kBuiltinMark.size())))
    return ErrorAt(node, fmt::format(R"(there is no mesh "{}")", text),
                   fmt::format("the built-in ones are {}", fmt::join(kBuiltinMeshes, ", ")));
  Result<Reference> reference =
      is_builtin ? Reference{.kind = kind, .name = text} : Reference::Parse(kind, text);
  if (!reference) return ErrorAt(node, reference.GetError().message, reference.GetError().help);
  reference->line = node.source().begin.line;
  return std::optional(*std::move(reference));
}

Result<FileActor> ReadActor(const toml::table& table) {
  GALLEY_TRY(CheckKeys(table, {"id", "name", "mesh", "prefab", "position", "rotation", "scale", "static",
                               "resident", "lightmap_scale", "properties"}));
  FileActor actor{.line = table.source().begin.line};
  const std::optional<ActorId> id = ActorId::Parse(table["id"].value_or(std::string_view()));
  if (!id)
    return ErrorAt(
        table.contains("id") ? *table.get("id") : table, "an actor needs a UUID of its own as its id",
        R"(write a new one, as in id = "3f2b8c1e-5d47-4a90-b6e3-0c9a7d215f68", or add actors with `galley place`)");
  actor.canonical.id = *id;
  GALLEY_ASSIGN(const auto name, TextAt(table, "name"));
  actor.canonical.name = name.value_or("");
  GALLEY_ASSIGN(actor.canonical.transform, ReadTransform(table));
  GALLEY_ASSIGN(actor.body, ReadBody(table));
  GALLEY_TRY(ReadFlag(table, "static", actor.canonical.is_static));
  GALLEY_TRY(ReadFlag(table, "resident", actor.is_resident));
  GALLEY_TRY(ReadNumbers(table, "lightmap_scale", {&actor.canonical.lightmap_scale, 1}, {0, 100}));
  GALLEY_ASSIGN(actor.properties, TableAt(table, "properties"));
  return actor;
}

Result<LevelLight> ReadLight(const toml::table& table) {
  if (!table.contains("type"))
    return ErrorAt(table, "a light needs a type", R"(add type = "sun", "point" or "sky")");
  LevelLight light;
  GALLEY_TRY(ReadChoice(table, "type", kLightTypes, light.type));
  std::vector<std::string> keys = {"type", "color", "intensity", "baked"};
  if (light.type == LightType::kSun) keys.insert(keys.end(), {"direction", "radius"});
  if (light.type == LightType::kPoint) keys.insert(keys.end(), {"position", "radius", "range"});
  GALLEY_TRY(CheckKeys(table, keys));
  GALLEY_TRY(ReadNumbers(table, "color", light.color, {0, 1e6}));
  GALLEY_TRY(ReadNumbers(table, "intensity", {&light.intensity, 1}, {0, 1e9}));
  GALLEY_TRY(ReadNumbers(table, "position", light.position, kCoordinates));
  GALLEY_TRY(ReadNumbers(table, "direction", light.direction, kCoordinates));
  GALLEY_TRY(ReadNumbers(table, "radius", {&light.radius, 1}, {0, 45}));
  GALLEY_TRY(ReadNumbers(table, "range", {&light.range, 1}, {0, 1e6}));
  light.direction = Narrow(Normalized(Widen(light.direction)));
  if (light.direction == Float3{}) return ErrorAt(*table.get("direction"), "direction cannot be all zeros");
  bool is_baked = true;
  GALLEY_TRY(ReadFlag(table, "baked", is_baked));
  light.is_baked = is_baked ? 1 : 0;
  return light;
}

template <typename Item>
Status ReadEach(const toml::table& root, std::string_view key, Result<Item> (*read)(const toml::table&),
                std::vector<Item>& items) {
  const toml::node* list = root.get(key);
  if (list == nullptr || (list->is_array() && list->as_array()->empty())) return {};
  if (!list->is_array_of_tables())
    return ErrorAt(*list, fmt::format("each of the {0} must start with a line that says [[{0}]]", key));
  for (const toml::node& node : *list->as_array()) {
    GALLEY_ASSIGN(Item item, read(*node.as_table()));
    items.push_back(std::move(item));
  }
  return {};
}

}  // namespace

Result<LevelFile> ReadLevelFile(const toml::table& root) {
  GALLEY_TRY(
      CheckKeys(root, {"version", "actors", "lights", "properties", "navmesh", "bvh", "lightmap", "tiles"}));
  LevelFile file;
  GALLEY_ASSIGN(file.properties, TableAt(root, "properties"));
  for (std::size_t i = 0; const BakeTable& bake : BakeTables()) {
    GALLEY_ASSIGN(file.bakes[i++], ReadBake(root, bake));
  }
  GALLEY_TRY(ReadEach(root, "actors", ReadActor, file.actors));
  GALLEY_TRY(ReadEach(root, "lights", ReadLight, file.lights));
  const auto id_of = [](const FileActor& actor) { return actor.canonical.id; };
  std::ranges::stable_sort(file.actors, {}, id_of);
  const auto twin = std::ranges::adjacent_find(file.actors, {}, id_of);
  if (twin == file.actors.end()) return file;
  return Error{ErrorCode::kInvalid, fmt::format("this actor has the id of the one at line {}", twin->line),
               "give the copy a new UUID", twin[1].line};
}

}  // namespace galley::level
