#include "kinds/level/level_file.h"

#include <fmt/format.h>

#include "base/text.h"
#include "geometry/euler.h"
#include "kinds/level/builtin_meshes.h"
#include "steps/toml_keys.h"
#include "steps/toml_values.h"

namespace galley::level {
namespace {

/// Beyond these coordinates, floats are centimetres apart.
constexpr Range kCoordinates{-1e6, 1e6};

constexpr std::string_view kAnyTable = R"({"type": "object"})";

struct ActorKeys : TomlFields {
  std::uint32_t line = Line();
  const toml::node* id = Node("id", kRequired, R"({"$ref": "#/definitions/uuid"})",
                              "A UUID that no other actor of the file has.");
  std::string name =
      Text("name", Unset{"none"}, "A name for the game, which need not be unique.").value_or("");
  const toml::node* mesh = Node(
      "mesh", Unset{"none"}, R"({"type": "string", "minLength": 1})",
      "`asset:<id>`, a path from the file's folder, or `builtin:cube`, `builtin:sphere` or `builtin:plane`, "
      "each 1 m across and centred.");
  const toml::node* prefab = Node("prefab", Unset{"none"}, R"({"type": "string", "minLength": 1})",
                                  "A `.prefab` or `.level`, by id or path, in place of a mesh.");
  Float3 position = Numbers<3>("position", {}, kCoordinates, "The actor's position, in metres.");
  const toml::node* rotation =
      Node("rotation", Unset{"none"},
           R"({"type": "array", "items": {"type": "number"}, "minItems": 3, "maxItems": 4})",
           "Degrees about X, then Y, then Z; or a unit quaternion as `[x, y, z, w]`.");
  const toml::node* scale =
      Node("scale", Unset{"1"},
           R"({"type": ["number", "array"], "items": {"type": "number"}, "minItems": 3, "maxItems": 3})",
           "One number for all axes, or three.");
  bool is_static =
      Flag("static", true, "`false` keeps the actor out of the navmesh, the BVH and the lightmap.");
  bool is_resident =
      Flag("resident", false, "`true` keeps the actor in the level itself, and out of its tiles.");
  float lightmap_scale =
      Number<float>("lightmap_scale", 1, {0, 100},
                    "Multiplies the actor's texels per metre. At 0 it casts shadows and gets no lightmap.");
  const toml::table* properties =
      FreeTable("properties", kAnyTable, "Values for the game, written as in a config, references included.");
};

struct LightKeys : KeyFields {
  std::optional<LightType> type = Choice<LightType>("type", kRequired, kLightTypes, "The sort of light.");
  Float3 color = Numbers<3>("color", {1, 1, 1}, {0, 1e6}, "The light's colour, in linear RGB.");
  float intensity =
      Number<float>("intensity", 1, {0, 1e9},
                    "A sun's irradiance on a surface that faces it, a point's at 1 m, or a sky's radiance.");
  bool is_baked = Flag("baked", true, "`false` leaves the light to the game.");
  Float3 direction = Narrow(Normalized(Widen(
      Numbers<3>("direction", {0, -1, 0}, kCoordinates, "The direction in which a sun's light travels."))));
  Float3 position = Numbers<3>("position", {}, kCoordinates, "The position of a point light, in metres.");
  float radius = Number<float>("radius", 0, {0, 45},
                               "Softens shadows. It is in degrees for a sun, and metres for a point.");
  float range = Number<float>("range", 0, {0, 1e6},
                              "The distance at which a point's light has faded out. 0 means never.");

  void Check() const {
    if (!type) return Refuse("type", "a light needs a type", R"(add type = "sun", "point" or "sky")");
    const auto allow = [&](std::string_view key, bool is_allowed) {
      if (!is_allowed && Has(key))
        Refuse(key, fmt::format("a {} light has no {}", kLightTypes.at(static_cast<std::size_t>(*type)), key),
               "remove it");
    };
    allow("direction", type == LightType::kSun);
    allow("position", type == LightType::kPoint);
    allow("radius", type != LightType::kSky);
    allow("range", type == LightType::kPoint);
    if (direction == Float3{}) Refuse("direction", "direction cannot be all zeros");
  }
};

/// Each registered bake adds a table to these.
struct LevelKeys : TomlFields {
  std::int64_t version = Version(kLevelFileVersion);
  const toml::table* properties =
      FreeTable("properties", kAnyTable, "Values for the game, written as in a config, references included.");
  std::vector<ActorKeys> actors = Sections<ActorKeys>("actors", "What is placed in the level.");
  std::vector<LightKeys> lights = Sections<LightKeys>("lights", "The level's lights.");
};

/// The key that every bake's table has besides its own.
struct BakeSwitch : SettingFields {
  bool is_enabled = Flag("enabled", true, "`false` switches the bake off, and keeps its table.");
};

std::vector<SettingSpec> SpecsOfBake(const RegisteredBake& bake) {
  std::vector<SettingSpec> specs = bake.info->keys;
  specs.push_back(SpecsOf<BakeSwitch>().front());
  return specs;
}

/// Returns nothing if the file does not switch the bake on.
Result<std::optional<Settings>> ReadBake(const toml::table& root, const RegisteredBake& bake) {
  if (!root.contains(bake.info->table)) return std::nullopt;
  GALLEY_ASSIGN(const toml::table* table, TableAt(root, bake.info->table));
  std::vector<std::string> names;
  Settings keys;
  for (const SettingSpec& spec : SpecsOfBake(bake)) {
    names.push_back(spec.name);
    if (const toml::node* node = table->get(spec.name)) {
      GALLEY_ASSIGN(keys.values[spec.name], AcceptNode(spec, *node));
    } else if (spec.default_value) {
      keys.Set(spec.name, *spec.default_value);
    }
  }
  GALLEY_TRY(CheckKeys(*table, names));
  return ReadSettings<BakeSwitch>(keys).is_enabled ? std::optional(std::move(keys)) : std::nullopt;
}

Result<Float3> ReadScale(const toml::node& node) {
  GALLEY_ASSIGN(const std::vector<float> numbers,
                NumbersIn(node, "scale", {kCoordinates.min, kCoordinates.max}));
  if (node.is_number()) return Float3{numbers[0], numbers[0], numbers[0]};
  if (numbers.size() == 3) return Float3{numbers[0], numbers[1], numbers[2]};
  return ErrorAt(node, "scale must be one number, or 3 numbers in brackets",
                 numbers.size() > 3 ? kDecimalPointHelp : "");
}

Result<Float4> ReadRotation(const toml::node& node) {
  GALLEY_ASSIGN(const std::vector<float> numbers,
                NumbersIn(node, "rotation", {kCoordinates.min, kCoordinates.max}));
  // Four larger numbers are three angles, one of them with a decimal comma.
  const bool is_quaternion = numbers.size() == 4 && std::ranges::count(numbers, 0.0F) < 4 &&
                             std::ranges::all_of(numbers, [](float each) { return std::abs(each) < 1.01F; });
  if (!is_quaternion && numbers.size() != 3)
    return ErrorAt(node, "rotation must be three angles in degrees, or a unit quaternion as [x, y, z, w]",
                   numbers.size() > 3 ? kDecimalPointHelp : "");
  const Vector xyz{numbers[0], numbers[1], numbers[2]};
  return Narrow(Normalized(is_quaternion ? Quaternion{xyz, numbers[3]} : FromEuler(xyz, "xyz")));
}

Result<std::optional<Reference>> ReadBody(const ActorKeys& keys) {
  if (keys.mesh != nullptr && keys.prefab != nullptr)
    return ErrorAt(*keys.prefab, "an actor has a mesh or a prefab, and not both", "make it two actors");
  const bool is_mesh = keys.mesh != nullptr;
  const toml::node* node = is_mesh ? keys.mesh : keys.prefab;
  if (node == nullptr) return std::nullopt;
  const std::string text = node->value_or(std::string());
  if (text.empty())
    return ErrorAt(*node, fmt::format("{} must be a string in quotes, and not an empty one",
                                      is_mesh ? "mesh" : "prefab"));
  const Kind kind(is_mesh ? mesh::kMeshKind : LevelView::kKind);
  const bool is_builtin = is_mesh && text.starts_with(kBuiltinMark);
  if (is_builtin && !IsBuiltinMesh(text.substr(kBuiltinMark.size())))
    return ErrorAt(*node, fmt::format(R"(there is no mesh "{}")", text),
                   fmt::format("the built-in ones are {}", fmt::join(kBuiltinMeshes, ", ")));
  Result<Reference> reference =
      is_builtin ? Reference{.kind = kind, .name = text} : Reference::Parse(kind, text);
  if (!reference) return ErrorAt(*node, reference.GetError().message, reference.GetError().help);
  reference->line = node->source().begin.line;
  return std::optional(*std::move(reference));
}

Result<FileActor> ReadActor(ActorKeys keys) {
  const std::optional<ActorId> id =
      ActorId::Parse(keys.id != nullptr ? keys.id->value_or(std::string_view()) : "");
  if (!id)
    return Error{
        ErrorCode::kInvalid, "an actor needs a UUID of its own as its id",
        R"(write a new one, as in id = "3f2b8c1e-5d47-4a90-b6e3-0c9a7d215f68", or add actors with `galley place`)",
        keys.id != nullptr ? keys.id->source().begin.line : keys.line};
  FileActor actor{.canonical = {.id = *id,
                                .name = std::move(keys.name),
                                .transform = {.translation = keys.position},
                                .is_static = keys.is_static,
                                .lightmap_scale = keys.lightmap_scale},
                  .properties = keys.properties,
                  .is_resident = keys.is_resident,
                  .line = keys.line};
  if (keys.scale != nullptr) {
    GALLEY_ASSIGN(actor.canonical.transform.scale, ReadScale(*keys.scale));
  }
  if (keys.rotation != nullptr) {
    GALLEY_ASSIGN(actor.canonical.transform.rotation, ReadRotation(*keys.rotation));
  }
  GALLEY_ASSIGN(actor.body, ReadBody(keys));
  return actor;
}

LevelLight LightOf(const LightKeys& keys) {
  return {keys.type.value(), static_cast<std::uint16_t>(keys.is_baked),
          keys.color,        keys.intensity,
          keys.position,     keys.direction,
          keys.radius,       keys.range};
}

}  // namespace

std::vector<RegisteredBake> BakesOf(std::span<const Module> modules) {
  std::vector<RegisteredBake> bakes;
  for (const Module& module : modules) {
    if (module.bake && module.cooker) bakes.push_back({Kind(module.cooker->Info().name), module.bake});
  }
  std::ranges::sort(bakes, {}, [](const RegisteredBake& bake) {
    return std::tuple(!bake.info->listed_as, bake.info->listed_as, bake.kind);
  });
  return bakes;
}

Result<LevelFile> ReadLevelFile(const toml::table& root, std::span<const RegisteredBake> bakes) {
  std::vector<std::string> bake_tables;
  for (const RegisteredBake& bake : bakes) bake_tables.push_back(bake.info->table);
  GALLEY_ASSIGN(LevelKeys keys, ReadKeys<LevelKeys>(root, bake_tables));
  LevelFile file{.properties = keys.properties};
  for (const RegisteredBake& bake : bakes) {
    GALLEY_ASSIGN(std::optional<Settings> values, ReadBake(root, bake));
    if (values) file.bakes.push_back({&bake, *std::move(values)});
  }
  file.actors.reserve(keys.actors.size());
  for (ActorKeys& actor : keys.actors) {
    GALLEY_ASSIGN(file.actors.emplace_back(), ReadActor(std::move(actor)));
  }
  std::ranges::transform(keys.lights, std::back_inserter(file.lights), LightOf);
  const auto id_of = [](const FileActor& actor) { return actor.canonical.id; };
  std::ranges::stable_sort(file.actors, {}, id_of);
  const auto twin = std::ranges::adjacent_find(file.actors, {}, id_of);
  if (twin == file.actors.end()) return file;
  return Error{ErrorCode::kInvalid, fmt::format("this actor has the id of the one at line {}", twin->line),
               "give the copy a new UUID", twin[1].line};
}

std::vector<KeySpec> LevelFileKeys(std::span<const RegisteredBake> bakes) {
  std::vector<KeySpec> keys = KeysOf<LevelKeys>();
  for (const RegisteredBake& bake : bakes) {
    KeySpec& table = keys.emplace_back(
        KeySpec{{.name = bake.info->table, .help = bake.info->help}, KeySpec::Shape::kTable});
    for (SettingSpec& spec : SpecsOfBake(bake)) table.keys.push_back({std::move(spec)});
  }
  return keys;
}

}  // namespace galley::level
