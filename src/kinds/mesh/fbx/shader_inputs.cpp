#include "kinds/mesh/fbx/shader_inputs.h"

#include <fmt/core.h>

#include "base/pieces.h"
#include "base/text.h"

namespace galley::mesh::fbx {
namespace {

bool IsShaderInput(std::string_view name) {
  return name.starts_with("Maya|") || name.starts_with("3dsMax|");
}

std::string KeyOf(std::string_view name) {
  std::string key = AsciiLower(name.substr(name.rfind('|') + 1));
  std::erase(key, '_');
  return key;
}

std::string KeyOfMap(std::string_view name) {
  std::string key = KeyOf(name);
  if (name.starts_with("Maya|TEX_")) key.erase(0, 3);
  for (const std::string_view suffix : {".shader", "map"}) {
    if (key.ends_with(suffix)) key.resize(key.size() - suffix.size());
  }
  return key;
}

template <typename Input>
Input* FirstOf(const std::vector<std::pair<std::string, Input*>>& inputs, InputKeys keys) {
  Input* first = nullptr;
  ForEachPiece(keys, ' ', [&](std::string_view key) {
    for (const auto& [name, input] : inputs) {
      if (first == nullptr && name == key) first = input;
    }
  });
  return first;
}

}  // namespace

ShaderInputs::ShaderInputs(const Properties& given, std::span<MapLink> links) {
  for (const Property& property : given.Own()) {
    if (IsShaderInput(property.name)) values_.emplace_back(KeyOf(property.name), &property);
  }
  for (MapLink& link : links) {
    if (!IsShaderInput(link.property)) continue;
    std::string key = KeyOfMap(link.property);
    if (Number(fmt::format("{0}mapon use{0}map {0}.connected", key), 1) == 0) {
      link.is_read = true;
    } else {
      maps_.emplace_back(std::move(key), &link);
    }
  }
}

bool ShaderInputs::Has(InputKeys keys) const {
  return FirstOf(values_, keys) != nullptr || FirstOf(maps_, keys) != nullptr;
}

const Property* ShaderInputs::Value(InputKeys keys) const {
  const Property* property = FirstOf(values_, keys);
  if (property != nullptr) property->is_read = true;
  return property != nullptr && property->count > 0 ? property : nullptr;
}

double ShaderInputs::Number(InputKeys keys, double fallback) const {
  const Property* property = Value(keys);
  return property != nullptr ? property->numbers[0] : fallback;
}

Vector ShaderInputs::Color(InputKeys keys, Vector fallback) const {
  const Property* property = Value(keys);
  if (property == nullptr) return fallback;
  return property->ValueSize() < 3 ? kWhite * property->numbers[0] : property->Triple();
}

MapLink* ShaderInputs::Map(InputKeys keys) const {
  return FirstOf(maps_, keys);
}

void ShaderInputs::Skip(InputKeys prefixes) const {
  ForEachPiece(prefixes, ' ', [&](std::string_view prefix) {
    for (const auto& [key, property] : values_) property->is_read |= key.starts_with(prefix);
    for (const auto& [key, link] : maps_) link->is_read |= key.starts_with(prefix);
  });
}

void ShaderInputs::SkipAll() const {
  for (const auto& [key, property] : values_) property->is_read = true;
  for (const auto& [key, link] : maps_) link->is_read = true;
}

bool ShaderInputs::HasUnread() const {
  return std::ranges::any_of(
             values_, [](const auto& each) { return !each.second->is_read && !each.second->IsOff(); }) ||
         std::ranges::any_of(maps_, [](const auto& each) { return !each.second->is_read; });
}

void ShaderInputs::SkipWhatCannotShow() const {
  // Older versions of 3ds Max list each map again, as "mapM0" and so on. Stingray's cubes light only its
  // viewport.
  Skip(
      "typeid classid superclassid originalmtl materialmode notes mapm globaldiffusecube globalspecularcube "
      "brdf "
      "indirect internalreflections caustics thinwalled geometrythinwalled aoaffects hardwareshader "
      "displacementamt "
      "displacementmapamt "
      "shaderversion");
  for (const auto& [key, property] : values_) {
    const bool is_switch = key.ends_with("mapon") || key.ends_with(".connected") ||
                           (key.starts_with("use") && key.ends_with("map"));
    property->is_read |= is_switch || (property->ValueSize() >= 3 && property->Triple() == kWhite);
  }
}

}  // namespace galley::mesh::fbx
