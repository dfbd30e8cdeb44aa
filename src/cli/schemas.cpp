#include "cli/schemas.h"

#include <algorithm>
#include <map>
#include <nlohmann/json.hpp>

#include "kinds/builtin/modules.h"
#include "pipeline/config/project_config.h"
#include "pipeline/config/step_table.h"

namespace galley::cli {
namespace {

Json OfType(const char* type) {
  return {{"type", type}};
}

Json TableOf(const Json& properties) {
  return {{"type", "object"}, {"properties", properties}, {"additionalProperties", false}};
}

Json ArrayOfTables(const Json& properties, const std::vector<std::string>& required) {
  Json table = TableOf(properties);
  table["required"] = required;
  return {{"type", "array"}, {"items", table}};
}

Json AnyKeyOf(const Json& value) {
  return {{"type", "object"}, {"additionalProperties", value}};
}

Json AnyOf(const std::vector<Json>& ways) {
  return ways.size() == 1 ? ways.front() : Json{{"anyOf", ways}};
}

Json OneOrListOf(const Json& item) {
  return AnyOf({item, Json{{"type", "array"}, {"items", item}}});
}

Json TextFrom(const std::vector<std::string>& choices) {
  return choices.empty() ? OfType("string") : Json{{"type", "string"}, {"enum", choices}};
}

Json TextLike(const char* pattern) {
  return {{"type", "string"}, {"pattern", pattern}};
}

Json CountUpTo(std::int64_t most = INT32_MAX) {
  return {{"type", "integer"}, {"minimum", 1}, {"maximum", most}};
}

Json SomeTexts() {
  return OneOrListOf(TextLike("."));
}

Json Uuid() {
  return TextLike("^[0-9a-fA-F]{8}(-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}$");
}

Json ValueSchema(const SettingSpec& spec) {
  if (spec.type == SettingType::kBool) return OfType("boolean");
  if (spec.type == SettingType::kText) return TextFrom(spec.choices);
  if (spec.type == SettingType::kTextList) return OneOrListOf(TextFrom(spec.choices));
  Json number = OfType(spec.type == SettingType::kInteger ? "integer" : "number");
  if (spec.min != SettingSpec().min) number["minimum"] = spec.min;
  if (spec.max != SettingSpec().max) number["maximum"] = spec.max;
  return number;
}

/// By name. Several steps may take one name, each in its own way.
Json SettingProperties() {
  std::map<std::pair<std::string, bool>, std::vector<Json>> values;
  const auto add = [&](const StepInfo& step) {
    for (const SettingSpec& spec : step.settings) {
      std::vector<Json>& ways = values[{spec.name, spec.is_table}];
      if (const Json way = ValueSchema(spec); std::ranges::count(ways, way) == 0) ways.push_back(way);
    }
  };
  for (const KindModule& module : MakeBuiltinModules()) {
    for (const auto& importer : module.importers) add(importer->Info());
    add(module.cooker->Info());
  }
  add({.settings = {ArgumentsSpec()}});
  Json properties = Json::object();
  for (const auto& [key, ways] : values) {
    const auto& [name, is_table] = key;
    const Json schema = is_table ? AnyKeyOf(AnyOf(ways)) : AnyOf(ways);
    properties[name] = properties.contains(name) ? AnyOf({properties[name], schema}) : schema;
  }
  return properties;
}

Json WithPlatforms(Json settings) {
  for (const char* platform : {"desktop", "mobile"})
    settings[platform] = {{"$ref", "#/definitions/settings"}};
  return settings;
}

Json Document(const char* title, const Json& settings, Json properties) {
  properties["version"] = CountUpTo(1);
  properties["settings"] = TableOf(WithPlatforms(settings));
  Json schema = {{"$schema", "http://json-schema.org/draft-07/schema#"}, {"title", title}};
  schema.update(TableOf(properties));
  schema["definitions"]["settings"] = TableOf(settings);
  return schema;
}

Json PackSchema() {
  Json pack = {{"compression", TextFrom({"zstd", "lz4", "raw"})}, {"level", CountUpTo(19)}};
  Json group = pack;
  group.update({{"name", TextLike("^[a-z0-9_-]{1,32}$")}, {"match", SomeTexts()}});
  pack.update({{"max_size_mib", CountUpTo()},
               {"keep", SomeTexts()},
               {"may_move_to_main", SomeTexts()},
               {"groups", ArrayOfTables(group, {"name", "match"})}});
  return TableOf(pack);
}

Json CommandsSchema() {
  const Json word = TextLike("^[a-z0-9_-]+$");
  const Json extension = TextLike("^\\.?[A-Za-z0-9_-]+$");
  Json commands = ArrayOfTables({{"name", word},
                                 {"extensions", OneOrListOf(extension)},
                                 {"match", SomeTexts()},
                                 {"run", {{"type", "array"}, {"items", TextLike(".")}, {"minItems", 1}}},
                                 {"converts_to", extension},
                                 {"kind", word},
                                 {"inputs", SomeTexts()},
                                 {"version", TextLike(".")}},
                                {"name", "run"});
  const auto has = [](const char* key) { return Json{{"required", Json::array({key})}}; };
  commands["items"]["anyOf"] = Json::array({has("extensions"), has("match")});
  commands["items"]["oneOf"] = Json::array({has("kind"), has("converts_to")});
  return commands;
}

Json LimitsSchema() {
  Json keys = Json::object();
  for (const LimitSpec& spec : kLimitSpecs) {
    Json& key = keys[std::string(spec.key)] = CountUpTo(spec.most);
    key["minimum"] = spec.least;
  }
  for (const char* key : kOtherLimitKeys) keys[key] = CountUpTo();
  return TableOf(keys);
}

}  // namespace

Json ProjectSchema() {
  const Json settings = SettingProperties();
  Json rule = WithPlatforms(settings);
  rule["match"] = SomeTexts();
  Json importers = Json::object();
  for (const KindModule& module : MakeBuiltinModules()) {
    for (const auto& importer : module.importers) importers[importer->Info().name] = SomeTexts();
  }
  const Json count = CountUpTo();
  return Document("galley.toml", settings,
                  {{"namespace", Uuid()},
                   {"ignore", SomeTexts()},
                   {"importers", TableOf(importers)},
                   {"commands", CommandsSchema()},
                   {"rules", ArrayOfTables(rule, {"match"})},
                   {"limits", LimitsSchema()},
                   {"pack", PackSchema()},
                   {"cache", TableOf({{"url", OfType("string")},
                                      {"mode", TextFrom({"read-write", "read-only"})},
                                      {"timeout_seconds", count}})},
                   {"farm", TableOf({{"job", OfType("string")},
                                     {"workers", count},
                                     {"queue_seconds", count},
                                     {"batch_seconds", count}})}});
}

Json SidecarSchema() {
  return Document("A galley sidecar", SettingProperties(),
                  {{"id", Uuid()},
                   {"name", TextLike("^[^#]*$")},
                   {"aliases", SomeTexts()},
                   {"renamed", AnyKeyOf(OfType("string"))}});
}

}  // namespace galley::cli
