#include "kinds/mesh/gltf/parameters.h"

#include <algorithm>
#include <set>

#include "kinds/mesh/import/numbers_parameter.h"

namespace galley::mesh::gltf {
namespace {

// Each name repeats those above it, so these bound the output, and the second bounds the recursion too.
constexpr std::size_t kMostMembers = 1024;
constexpr std::size_t kLongestName = 256;

constexpr Omission kTooManyProperties{
    Omission::Weight::kWarning,
    "some custom properties are left out, since these have over 1024 values or a name of over 256 bytes",
    "keep long lists in a config, or store one as a single string"};

CanonicalParameter ParameterOfNumbers(const std::string& name, std::span<const Json> items) {
  std::vector<double> numbers;
  for (const Json& item : items) numbers.push_back(item.Double());
  return NumbersParameter(name, numbers, [&](std::size_t i) { return items[i].Digits(); });
}

class Flattener {
 public:
  enum class Textures : std::uint8_t { kAreData, kAreBound };

  explicit Flattener(Textures textures) : textures_(textures) {}

  /// They are sorted, so that an exporter's order shapes nothing.
  std::vector<std::string_view> DistinctKeys(const Json& object) {
    std::vector<std::string_view> keys = object.Keys();
    std::ranges::sort(keys);
    keys.erase(std::unique(keys.begin(), keys.end()), keys.end());
    if (keys.size() > kMostMembers) LeaveOut(object);
    keys.resize(std::min(keys.size(), kMostMembers));
    return keys;
  }

  void AddFlag(const std::string& name, bool value) {
    members_.parameters.push_back({name, ParameterType::kFlag, {value ? 1.0F : 0.0F}});
  }

  void Add(const std::string& name, const Json& value) {
    if (name.size() > kLongestName || members_.parameters.size() + members_.textures.size() >= kMostMembers)
      return LeaveOut(value);
    switch (value.Type()) {
      case JsonType::kFlag:
        return AddFlag(name, value.Flag());
      case JsonType::kNumber:
        return members_.parameters.push_back(ParameterOfNumbers(name, {&value, 1}));
      case JsonType::kText:
        return members_.parameters.push_back({name, ParameterType::kText, {}, std::string(value.Text())});
      case JsonType::kArray:
        return AddArray(name, value);
      case JsonType::kObject:
        return AddObject(name, value);
      case JsonType::kAbsent:
        return;
    }
  }

  ExtensionMembers Take() { return std::move(members_); }

 private:
  void LeaveOut(const Json& value) {
    members_.some_left_out = true;
    value.PassOver();
  }

  void AddObject(const std::string& name, const Json& object) {
    const bool is_texture = textures_ == Textures::kAreBound && name.ends_with("Texture") &&
                            object["index"].Type() == JsonType::kNumber;
    if (is_texture) members_.textures.emplace_back(name, object);
    for (const std::string_view key : DistinctKeys(object)) {
      if (is_texture && (key == "index" || key == "texCoord" || key == "extensions")) continue;
      Add(name + '.' + std::string(key), object[key]);
    }
  }

  void AddArray(const std::string& name, const Json& array) {
    const std::vector<Json> items = array.Items();
    const auto is_number = [](const Json& item) { return item.Type() == JsonType::kNumber; };
    if (items.size() <= kMostParameterNumbers && std::ranges::all_of(items, is_number))
      return members_.parameters.push_back(ParameterOfNumbers(name, items));
    for (std::size_t i = 0; i < items.size(); ++i) Add(name + '.' + std::to_string(i), items[i]);
  }

  Textures textures_;
  ExtensionMembers members_;
};

}  // namespace

ExtensionMembers FlattenExtensions(const Json& extensions) {
  Flattener flattener(Flattener::Textures::kAreBound);
  for (const std::string_view key : flattener.DistinctKeys(extensions)) {
    if (key == "KHR_materials_unlit" || key == "KHR_materials_emissive_strength") continue;
    const std::string name(key);
    const Json extension = extensions[key];
    if (extension.Type() == JsonType::kObject) flattener.AddFlag(name, true);
    flattener.Add(name, extension);
  }
  return flattener.Take();
}

std::vector<CanonicalParameter> ReadExtras(const Json& owner, ModelBuilder& model, std::string_view except) {
  const Json extras = owner["extras"];
  if (!extras) return {};
  extras.PassOver();
  Flattener flattener(Flattener::Textures::kAreData);
  if (extras.Type() == JsonType::kObject) {
    for (const std::string_view key : flattener.DistinctKeys(extras)) {
      if (except.empty() || key != except) flattener.Add(std::string(key), extras[key]);
    }
  } else {
    flattener.Add("extras", extras);
  }
  ExtensionMembers members = flattener.Take();
  if (members.some_left_out) model.Report(kTooManyProperties, extras.Place());
  return std::move(members.parameters);
}

void MergeProperties(std::vector<CanonicalParameter> more, std::string_view prefix,
                     std::vector<CanonicalParameter>& properties) {
  if (more.empty()) return;
  std::set<std::string> taken;
  for (const CanonicalParameter& property : properties) taken.insert(property.name);
  for (CanonicalParameter& property : more) {
    if (taken.contains(property.name)) property.name.insert(0, prefix);
    properties.push_back(std::move(property));
  }
}

}  // namespace galley::mesh::gltf
