#include "cli/schemas.h"

#include <algorithm>
#include <map>
#include <nlohmann/json.hpp>

#include "cli/modules.h"
#include "kinds/level/level_file.h"
#include "pipeline/config/project_config.h"
#include "steps/setting_text.h"
#include "steps/toml_keys.h"

namespace galley::cli {
namespace {

Json OfType(const char* type) {
  return {{"type", type}};
}

Json Definition(const std::string& name) {
  return {{"$ref", "#/definitions/" + name}};
}

Json TableOf(const Json& properties) {
  return {{"type", "object"}, {"properties", properties}, {"additionalProperties", false}};
}

Json AnyOf(const std::vector<Json>& ways) {
  return ways.size() == 1 ? ways.front() : Json{{"anyOf", ways}};
}

Json OneOrListOf(const Json& item) {
  return AnyOf({item, Json{{"type", "array"}, {"items", item}}});
}

/// A setting may be an empty string, and a key of a file may not.
enum class EmptyText : std::uint8_t { kAllowed, kRefused };

Json TextFrom(const std::vector<std::string>& choices, EmptyText empty) {
  Json text = OfType("string");
  if (!choices.empty()) text["enum"] = choices;
  if (choices.empty() && empty == EmptyText::kRefused) text["minLength"] = 1;
  return text;
}

Json SomeTexts() {
  return OneOrListOf(TextFrom({}, EmptyText::kRefused));
}

Json ValueSchema(const SettingSpec& spec, EmptyText empty) {
  if (spec.type == SettingType::kBool) return OfType("boolean");
  if (spec.type == SettingType::kText) return TextFrom(spec.choices, empty);
  if (spec.type == SettingType::kTextList) return OneOrListOf(TextFrom(spec.choices, empty));
  if (spec.type == SettingType::kScalar) return {{"type", {"string", "number", "boolean"}}};
  const bool is_whole = spec.type == SettingType::kInteger;
  const auto bound = [&](double number) {
    return is_whole ? Json(static_cast<std::int64_t>(number)) : Json(number);
  };
  Json number = OfType(is_whole ? "integer" : "number");
  if (spec.min != Range().min) number["minimum"] = bound(spec.min);
  if (spec.max != Range().max) number["maximum"] = bound(spec.max);
  return number;
}

/// Draft 7 ignores whatever stands beside a `$ref`, so one is wrapped before it is described.
Json Described(Json schema, const SettingSpec& spec) {
  if (schema.contains("$ref")) schema = {{"allOf", Json::array({schema})}};
  if (!spec.help.empty()) schema["description"] = spec.help;
  if (spec.default_value)
    std::visit([&](const auto& value) { schema["default"] = value; }, *spec.default_value);
  if (!spec.default_text.empty()) schema["defaultText"] = spec.default_text;
  return schema;
}

Json SettingSchema(const SettingSpec& spec) {
  const Json value = ValueSchema(spec, EmptyText::kAllowed);
  return Described(spec.is_table ? Json{{"type", "object"}, {"additionalProperties", value}} : value, spec);
}

Json TableOfKeys(std::span<const KeySpec> keys);

Json ShapeSchema(const KeySpec& key) {
  switch (key.shape) {
    case KeySpec::Shape::kValue:
      return ValueSchema(key.value, EmptyText::kRefused);
    case KeySpec::Shape::kNumbers:
      return {{"type", "array"},
              {"items", ValueSchema(key.value, EmptyText::kRefused)},
              {"minItems", key.count},
              {"maxItems", key.count}};
    case KeySpec::Shape::kTable:
      return TableOfKeys(key.keys);
    case KeySpec::Shape::kTables:
      return {{"type", "array"}, {"items", TableOfKeys(key.keys)}};
    case KeySpec::Shape::kCustom:
      break;
  }
  return Json::object();
}

Json TableOfKeys(std::span<const KeySpec> keys) {
  Json table = TableOf(Json::object());
  for (const KeySpec& key : keys) {
    Json schema = ShapeSchema(key);
    if (!key.schema.empty()) schema.update(Json::parse(key.schema));
    table["properties"][key.value.name] = Described(std::move(schema), key.value);
    if (key.value.default_text == kRequired.meaning) table["required"].push_back(key.value.name);
  }
  return table;
}

/// Returns every step, by the name of its definition.
std::map<std::string, StepInfo> AllSteps() {
  std::map<std::string, StepInfo> steps = {{"commands", {.settings = SpecsOf<CommandSettings>()}}};
  for (const Module& module : AllModules()) {
    for (const auto& importer : module.importers) {
      StepInfo info = importer->Info();
      steps.emplace("importer." + info.name, info);
    }
    if (!module.cooker) continue;
    StepInfo info = module.cooker->Info();
    steps.emplace("cooker." + info.name, info);
  }
  return steps;
}

/// Several steps may take a setting of one name, each in its own way. Then a value may suit any of them, and
/// an editor shows the help of the step with the most settings.
Json MergedSettings(const std::map<std::string, StepInfo>& steps) {
  std::vector<const StepInfo*> largest_first;
  largest_first.reserve(steps.size());
  for (const auto& [name, step] : steps) largest_first.push_back(&step);
  std::ranges::stable_sort(largest_first, std::greater(),
                           [](const StepInfo* step) { return step->settings.size(); });
  std::map<std::string, std::pair<const SettingSpec*, std::vector<Json>>> by_name;
  for (const StepInfo* step : largest_first) {
    for (const SettingSpec& spec : step->settings) {
      std::vector<Json>& ways =
          by_name.try_emplace(spec.name, &spec, std::vector<Json>()).first->second.second;
      if (const Json way = SettingSchema(spec); std::ranges::count(ways, way) == 0) ways.push_back(way);
    }
  }
  Json properties = Json::object();
  for (const auto& [name, uses] : by_name) properties[name] = Described(AnyOf(uses.second), *uses.first);
  return properties;
}

/// A schema cannot know the names of a project's platforms, so it takes any other table for one.
Json WithPlatformTables(Json settings) {
  for (const std::string_view platform : kPlatformNames)
    settings[std::string(platform)] = Definition("settings");
  return {{"type", "object"},
          {"properties", std::move(settings)},
          {"additionalProperties", Definition("settings")}};
}

Json Document(const char* title, std::span<const KeySpec> keys) {
  Json schema = {{"$schema", "http://json-schema.org/draft-07/schema#"}, {"title", title}};
  schema.update(TableOfKeys(keys));
  schema["definitions"]["uuid"] = {{"type", "string"}, {"pattern", kUuidPattern}};
  return schema;
}

Json DocumentWithSettings(const char* title, std::span<const KeySpec> keys) {
  Json schema = Document(title, keys);
  Json& definitions = schema["definitions"];
  const std::map<std::string, StepInfo> steps = AllSteps();
  const Json settings = MergedSettings(steps);
  definitions["settings"] = TableOf(settings);
  definitions["settings_by_platform"] = WithPlatformTables(settings);
  Json rule = WithPlatformTables(settings);
  rule["properties"]["match"] = Described(SomeTexts(), {.help = "The globs of what the rule applies to."});
  rule["required"] = Json::array({"match"});
  definitions["rule"] = std::move(rule);
  for (const auto& [name, step] : steps) {
    for (const SettingSpec& spec : step.settings)
      definitions[name]["properties"][spec.name] = SettingSchema(spec);
  }
  return schema;
}

}  // namespace

Json ProjectSchema() {
  Json schema = DocumentWithSettings("galley.toml", ProjectConfig::Keys());
  Json importers = Json::object();
  for (const Module& module : AllModules()) {
    for (const auto& importer : module.importers) importers[importer->Info().name] = SomeTexts();
  }
  schema["definitions"]["importers"] = TableOf(importers);
  schema["definitions"]["platforms"] = {{"type", "object"},
                                        {"propertyNames", {{"pattern", PlatformName::kPattern}}},
                                        {"additionalProperties", TableOfKeys(KeysOf<PlatformConfig>())}};
  // These are the rules of CommandConfig::Check that involve two keys.
  const auto has = [](const char* key) { return Json{{"required", Json::array({key})}}; };
  Json& command = schema["properties"]["commands"]["items"];
  command["anyOf"] = Json::array({has("extensions"), has("match")});
  command["oneOf"] = Json::array({has("kind"), has("converts_to")});
  return schema;
}

Json SidecarSchema() {
  return DocumentWithSettings("A galley sidecar", SidecarKeys());
}

Json LevelSchema() {
  return Document("A galley level or prefab", level::LevelFileKeys(level::BakesOf(AllModules())));
}

}  // namespace galley::cli
