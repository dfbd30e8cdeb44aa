#include "kinds/level/level_file.h"

#include <fmt/format.h>

#include "base/text.h"
#include "geometry/euler.h"
#include "kinds/collision/canonical.h"
#include "kinds/level/builtin_meshes.h"
#include "kinds/level/component_keys.h"
#include "kinds/placements/canonical.h"
#include "steps/toml_keys.h"
#include "steps/toml_values.h"

namespace galley::level {
namespace {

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
  const toml::node* collision =
      Node("collision", Unset{"its mesh's"}, R"({"type": "string", "minLength": 1})",
           "Collision shapes, by id or path, in place of its mesh's. An actor may have these alone.");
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
      Flag("static", true, "`false` says that it may move, which keeps it out of the BVH and the lightmap.");
  bool is_visible = Flag("visible", true, "`false` says not to draw it, and gives it no lightmap.");
  bool collides =
      Flag("collides", true, "`false` says that things pass through it, and keeps it out of the BVH.");
  bool casts_shadow =
      Flag("casts_shadow", Unset{"as `visible`"}, "Whether it blocks light, in the lightmap too.")
          .value_or(is_visible);
  bool shapes_navigation = Flag("navigation", Unset{"`true` if it is static and collides"},
                                "Whether the navmesh runs over and around it.")
                               .value_or(is_static && collides);
  bool is_resident =
      Flag("resident", false, "`true` keeps the actor in the level itself, and out of its tiles.");
  float lightmap_scale =
      Number<float>("lightmap_scale", 1, {0, 100},
                    "Multiplies the actor's texels per metre. At 0 it casts shadows and gets no lightmap.");
  std::optional<ActorLightKeys> light =
      OptionalSection<ActorLightKeys>("light", "A light at its position, which shines along its -Z.");
  std::optional<CameraKeys> camera = OptionalSection<CameraKeys>(
      "camera", "A camera at its position, which looks along its -Z with its +Y up.");
  const toml::table* properties =
      FreeTable("properties", kAnyTable, "Values for the game, written as in a config, references included.");
};

struct SceneKeys : TomlFields {
  std::uint32_t line = Line();
  const toml::node* model = Node("model", kRequired, R"({"type": "string", "minLength": 1})",
                                 "The id of the model's sub-asset `placements/scene`.");
  std::string collection =
      Text("collection", Unset{"the scene itself"}, "The collection that a prefab stands for.").value_or("");
  const toml::table* objects =
      FreeTable("objects", R"({"type": "object", "additionalProperties": {"$ref": "#/definitions/uuid"}})",
                "The id of the actor of each object that has been placed, by the object's name.");
};

/// Each registered bake adds a table to these.
struct LevelKeys : TomlFields {
  std::int64_t version = Version(kLevelFileVersion);
  const toml::table* properties =
      FreeTable("properties", kAnyTable, "Values for the game, written as in a config, references included.");
  std::vector<ActorKeys> actors = Sections<ActorKeys>("actors", "What is placed in the level.");
  std::vector<FreeLightKeys> lights = Sections<FreeLightKeys>("lights", "Lights that belong to no actor.");
  std::vector<SceneKeys> scenes =
      Sections<SceneKeys>("scenes", "The models that `galley place --scene` has made actors from.");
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

Result<Reference> ReadReference(const toml::node& node, std::string_view key, std::string_view kind_name) {
  const std::string text = node.value_or(std::string());
  if (text.empty())
    return ErrorAt(node, fmt::format("{} must be a string in quotes, and not an empty one", key));
  const Kind kind(kind_name);
  const bool is_builtin = kind_name == mesh::kMeshKind && text.starts_with(kBuiltinMark);
  if (is_builtin && !IsBuiltinMesh(text.substr(kBuiltinMark.size())))
    return ErrorAt(node, fmt::format(R"(there is no mesh "{}")", text),
                   fmt::format("the built-in ones are {}", fmt::join(kBuiltinMeshes, ", ")));
  Result<Reference> reference =
      is_builtin ? Reference{.kind = kind, .name = text} : Reference::Parse(kind, text);
  if (!reference) return ErrorAt(node, reference.GetError().message, reference.GetError().help);
  reference->line = node.source().begin.line;
  return reference;
}

Status ReadReferences(const ActorKeys& keys, FileActor& actor) {
  if (keys.prefab != nullptr && (keys.mesh != nullptr || keys.collision != nullptr))
    return ErrorAt(*keys.prefab,
                   fmt::format("an actor has {} or a prefab, and not both",
                               keys.mesh != nullptr ? "a mesh" : "collision"),
                   "make it two actors");
  if (keys.mesh != nullptr) {
    GALLEY_ASSIGN(actor.body, ReadReference(*keys.mesh, "mesh", mesh::kMeshKind));
  }
  if (keys.prefab != nullptr) {
    GALLEY_ASSIGN(actor.body, ReadReference(*keys.prefab, "prefab", LevelView::kKind));
  }
  if (keys.collision != nullptr) {
    GALLEY_ASSIGN(actor.collision, ReadReference(*keys.collision, "collision", collision::kCollisionKind));
  }
  return {};
}

Result<FileScene> ReadScene(const SceneKeys& keys) {
  if (keys.model == nullptr)
    return Error{ErrorCode::kInvalid, "a scene needs a model", "restore the line, or remove the table",
                 keys.line};
  FileScene scene{.model_text = keys.model->value_or(std::string()), .collection = keys.collection};
  GALLEY_ASSIGN(scene.model, ReadReference(*keys.model, "model", placements::kPlacementsKind));
  if (scene.model.id.IsNil())
    return ErrorAt(*keys.model, "a scene's model must be given by its id", "write asset: and then the id");
  scene.model.use = ReferenceUse::kCookOnly;
  scene.model.help = R"(restore the model with its sidecar, which must set meshes = "distinct" or "both")";
  for (const auto& [name, node] : *keys.objects) {
    const std::optional<ActorId> id = ActorId::Parse(node.value_or(std::string_view()));
    if (!id) return ErrorAt(node, "an object's value must be the id of its actor", "remove the line");
    scene.actors.push_back(*id);
  }
  return scene;
}

/// A mesh that a scene has placed goes missing when the artist deletes or renames it.
void AdviseToPlaceAgain(const FileScene& scene, std::vector<FileActor>& actors) {
  for (const ActorId id : scene.actors) {
    const auto actor =
        std::ranges::lower_bound(actors, id, {}, [](const FileActor& each) { return each.canonical.id; });
    if (actor == actors.end() || actor->canonical.id != id) continue;
    for (std::optional<Reference>* reference : {&actor->body, &actor->collision}) {
      if (*reference)
        (*reference)->help = fmt::format("the level may be behind its scene: {}", placements::kPlaceAgain);
    }
  }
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
                                .flags = {keys.is_static, keys.is_visible, keys.collides, keys.casts_shadow,
                                          keys.shapes_navigation},
                                .lightmap_scale = keys.is_visible ? keys.lightmap_scale : 0},
                  .properties = keys.properties,
                  .is_resident = keys.is_resident,
                  .line = keys.line};
  if (keys.scale != nullptr) {
    GALLEY_ASSIGN(actor.canonical.transform.scale, ReadScale(*keys.scale));
  }
  if (keys.rotation != nullptr) {
    GALLEY_ASSIGN(actor.canonical.transform.rotation, ReadRotation(*keys.rotation));
  }
  GALLEY_TRY(ReadReferences(keys, actor));
  if (keys.light) actor.light = keys.light->Light(actor.canonical.transform);
  if (keys.camera) actor.canonical.camera = keys.camera->Camera(actor.canonical.transform);
  return actor;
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
  std::ranges::transform(keys.lights, std::back_inserter(file.lights), &FreeLightKeys::Light);
  const auto id_of = [](const FileActor& actor) { return actor.canonical.id; };
  std::ranges::stable_sort(file.actors, {}, id_of);
  for (FileActor& actor : file.actors) {
    if (!actor.light) continue;
    actor.canonical.light = static_cast<std::uint32_t>(file.lights.size());
    file.lights.push_back(*actor.light);
  }
  for (const SceneKeys& scene : keys.scenes) {
    GALLEY_ASSIGN(file.scenes.emplace_back(), ReadScene(scene));
    AdviseToPlaceAgain(file.scenes.back(), file.actors);
  }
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
