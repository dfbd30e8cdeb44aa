#include "kinds/mesh/worker/assimp/fbx/document.h"

#include "base/text.h"

namespace galley::fbx {
namespace {

// A property lists its name, two types and its flags before its value.
constexpr std::size_t kFirstValue = 4;

/// Binary files write "name\0\1Class", and text files "Class::name".
std::string_view WithoutClass(std::string_view name) {
  if (const std::size_t end = name.find('\0'); end != std::string_view::npos) return name.substr(0, end);
  const std::size_t mark = name.find("::");
  return mark == std::string_view::npos ? name : name.substr(mark + 2);
}

const Record& TemplateOf(const Record& root, std::string_view type) {
  for (const Record& definition : root.Child("Definitions").children) {
    if (definition.At(0).bytes == type) return definition.Child("PropertyTemplate").Child("Properties70");
  }
  return root.Child({});
}

}  // namespace

const Record* Properties::Find(std::string_view name) const {
  for (const Record* table : {own_, defaults_}) {
    if (table == nullptr) continue;
    for (const Record& property : table->children) {
      if (property.At(0).bytes == name && property.values.size() > kFirstValue) return &property;
    }
  }
  return nullptr;
}

double Properties::Real(std::string_view name, double fallback) const {
  const Record* found = Find(name);
  return found != nullptr ? found->At(kFirstValue).real : fallback;
}

std::int64_t Properties::Integer(std::string_view name, std::int64_t fallback) const {
  const Record* found = Find(name);
  return found != nullptr ? found->At(kFirstValue).integer : fallback;
}

Vector Properties::Triple(std::string_view name, Vector fallback) const {
  const Record* found = Find(name);
  if (found == nullptr) return fallback;
  return {found->At(kFirstValue).real, found->At(kFirstValue + 1).real, found->At(kFirstValue + 2).real};
}

std::vector<const Object*> Object::Sources(std::string_view source_type,
                                           std::string_view source_subtype) const {
  std::vector<const Object*> found;
  for (const auto& [source, property] : sources) {
    if (property.empty() && source->type == source_type &&
        (source_subtype.empty() || source->subtype == source_subtype))
      found.push_back(source);
  }
  return found;
}

std::string Object::Place() const {
  return '"' + ValidUtf8(name) + '"';
}

Document::Document(const Record& root) : root_(root) {
  objects_[0].record = &root;
  for (const Record& record : root.Child("Objects").children) {
    const auto [added, is_new] =
        objects_.emplace(record.At(0).integer,
                         Object{&record, record.name, record.At(2).bytes, WithoutClass(record.At(1).bytes),
                                Properties(record.Child("Properties70"), TemplateOf(root, record.name))});
    if (is_new) in_order_.push_back(&added->second);
  }
  for (const Record& connection : root.Child("Connections").children) {
    const auto source = objects_.find(connection.At(1).integer);
    const auto destination = objects_.find(connection.At(2).integer);
    if (!connection.At(0).bytes.starts_with('O') || source == objects_.end() || destination == objects_.end())
      continue;
    destination->second.sources.push_back({&source->second, connection.At(3).bytes});
    source->second.destinations.push_back({&destination->second, connection.At(3).bytes});
  }
}

std::vector<const Object*> Document::All(std::string_view type) const {
  std::vector<const Object*> found = in_order_;
  std::erase_if(found, [&](const Object* object) { return object->type != type; });
  return found;
}

Properties Document::Settings() const {
  return {root_.Child("GlobalSettings").Child("Properties70"), root_.Child({})};
}

double Document::TicksPerSecond() const {
  // Since 2019 a file may count time in another unit, and says 127 if it does not.
  const Record& definition = root_.Child("FBXHeaderExtension").Child("OtherFlags").Child("TCDefinition");
  return definition.values.empty() || definition.At(0).integer == 127 ? 46'186'158'000.0 : 141'120'000.0;
}

}  // namespace galley::fbx
