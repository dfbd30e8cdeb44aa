#include "kinds/mesh/gltf/material_extensions.h"

#include <algorithm>

namespace galley::mesh::gltf {
namespace {

// Each name repeats those above it, so these bound the output, and the second bounds the recursion too.
constexpr std::size_t kMostMembers = 1024;
constexpr std::size_t kLongestName = 256;

/// Sorted, so that an exporter's order shapes nothing.
std::vector<std::string_view> DistinctKeys(const Json& object, ExtensionMembers& members) {
  std::vector<std::string_view> keys = object.Keys();
  std::ranges::sort(keys);
  keys.erase(std::unique(keys.begin(), keys.end()), keys.end());
  members.some_left_out |= keys.size() > kMostMembers;
  keys.resize(std::min(keys.size(), kMostMembers));
  return keys;
}

void Flatten(const std::string& name, const Json& value, ExtensionMembers& members);

void FlattenObject(const std::string& name, const Json& object, ExtensionMembers& members) {
  const bool is_texture = name.ends_with("Texture") && object["index"].Type() == JsonType::kNumber;
  if (is_texture) members.textures.emplace_back(name, object);
  for (const std::string_view key : DistinctKeys(object, members)) {
    if (is_texture && (key == "index" || key == "texCoord" || key == "extensions")) continue;
    Flatten(name + '.' + std::string(key), object[key], members);
  }
}

void FlattenArray(const std::string& name, const Json& array, ExtensionMembers& members) {
  const std::vector<Json> items = array.Items();
  const auto is_number = [](const Json& item) { return item.Type() == JsonType::kNumber; };
  if (items.size() <= kMostParameterNumbers && std::ranges::all_of(items, is_number)) {
    members.parameters.push_back({name});
    for (const Json& item : items) members.parameters.back().numbers.push_back(item.Number(0));
    return;
  }
  for (std::size_t i = 0; i < items.size(); ++i) Flatten(name + '.' + std::to_string(i), items[i], members);
}

void Flatten(const std::string& name, const Json& value, ExtensionMembers& members) {
  if (name.size() > kLongestName || members.parameters.size() + members.textures.size() >= kMostMembers) {
    members.some_left_out = true;
    return;
  }
  switch (value.Type()) {
    case JsonType::kFlag:
      return members.parameters.push_back({name, ParameterType::kFlag, {value.Flag() ? 1.0F : 0.0F}});
    case JsonType::kNumber:
      return members.parameters.push_back({name, ParameterType::kNumbers, {value.Number(0)}});
    case JsonType::kText:
      return members.parameters.push_back({name, ParameterType::kText, {}, std::string(value.Text())});
    case JsonType::kArray:
      return FlattenArray(name, value, members);
    case JsonType::kObject:
      return FlattenObject(name, value, members);
    case JsonType::kAbsent:
      return;
  }
}

}  // namespace

ExtensionMembers FlattenExtensions(const Json& extensions) {
  ExtensionMembers members;
  for (const std::string_view key : DistinctKeys(extensions, members)) {
    if (key == "KHR_materials_unlit" || key == "KHR_materials_emissive_strength") continue;
    const std::string name(key);
    const Json extension = extensions[key];
    if (extension.Type() == JsonType::kObject)
      members.parameters.push_back({name, ParameterType::kFlag, {1}});
    Flatten(name, extension, members);
  }
  return members;
}

}  // namespace galley::mesh::gltf
