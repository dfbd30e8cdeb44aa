#include "kinds/mesh/fbx/document.h"

#include "base/text.h"

namespace galley::mesh::fbx {
namespace {

/// Binary files write "name\0\1Class", and text files "Class::name".
std::string_view WithoutClass(std::string_view name) {
  if (const std::size_t end = name.find('\0'); end != std::string_view::npos) return name.substr(0, end);
  const std::size_t mark = name.find("::");
  return mark == std::string_view::npos ? name : name.substr(mark + 2);
}

/// FBX 6 keeps among its objects what FBX 7 keeps elsewhere.
const Record& SectionOrObject(const Record& root, const Record& parent, std::string_view name) {
  const Record& section = parent.Child(name);
  return section ? section : root.Child("Objects").Child(name);
}

Writer WriterOf(const Record& root) {
  const Record& header = root.Child("FBXHeaderExtension");
  const Properties info(SectionOrObject(root, header, "SceneInfo"), nullptr);
  // A file that was saved again by another program names both, and the last one chose the properties.
  const std::string_view last = info.Text("LastSaved|ApplicationName");
  const std::string names = AsciiLower(
      std::string(header.Child("Creator").Text()) + ' ' + std::string(root.Child("Creator").Text()) + ' ' +
      std::string(last.empty() ? info.Text("Original|ApplicationName") : last));
  const auto says = [&](std::string_view word) { return names.find(word) != std::string::npos; };
  if (says("blender"))
    return says("io) - 2.7") || says("blender version") ? Writer::kOldBlender : Writer::kBlender;
  if (says("motionbuilder")) return Writer::kMotionBuilder;
  if (says("3ds max")) return Writer::kMax;
  return says("unity fbx") || says("marvelous") || says("clo3d") ? Writer::kTintsMaps : Writer::kOther;
}

}  // namespace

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

Document::Document(const File& file)
    : root_(file.root),
      settings_(SectionOrObject(root_, root_, "GlobalSettings"), nullptr),
      writer_(WriterOf(root_)) {
  for (const Record& definition : root_.Child("Definitions").children)
    defaults_.emplace(definition.Text(), Properties(definition.Child("PropertyTemplate"), nullptr));
  objects_.push_back({.record = &root_});
  by_number_[0] = by_name_["Model::Scene"] = by_name_[{"Scene\0\1Model", 12}] = 0;
  for (const Record& record : root_.Child("Objects").children) {
    if (record.name != "GlobalSettings" && record.name != "SceneInfo") AddObject(record);
  }
  for (const Record& connection : root_.Child("Connections").children) Connect(connection);
}

void Document::AddObject(const Record& record) {
  ValueCursor values = record.Values();
  const Value id = values.Next();
  const bool has_number = id.type != Value::Type::kString;
  const bool is_new = has_number ? by_number_.emplace(id.Integer(), objects_.size()).second
                                 : by_name_.emplace(id.bytes, objects_.size()).second;
  if (!is_new) return;
  const std::string_view name = has_number ? values.Next().bytes : id.bytes;
  const auto defaults = defaults_.find(record.name);
  objects_.push_back(
      {&record, record.name, values.Next().bytes, Unescaped(WithoutClass(name), record.syntax),
       Properties(record, defaults != defaults_.end() ? &defaults->second : nullptr,
                  IsFromBlender() ? Properties::UserFlags::kExact : Properties::UserFlags::kLoose)});
}

/// A connection that starts at a property belongs to a constraint or a camera rig, and neither is read.
void Document::Connect(const Record& connection) {
  ValueCursor values = connection.Values();
  if (!values.Next().bytes.starts_with('O')) return;
  const std::size_t source = IndexOf(values.Next());
  const std::size_t destination = IndexOf(values.Next());
  if (source == objects_.size() || destination == objects_.size()) return;
  const std::string_view property = values.Next().bytes;
  objects_[destination].sources.push_back({&objects_[source], property});
  objects_[source].destinations.push_back({&objects_[destination], property});
}

/// Returns the number of objects if none has that id.
std::size_t Document::IndexOf(const Value& id) const {
  const auto index_in = [&](const auto& indices, const auto& key) {
    const auto found = indices.find(key);
    return found != indices.end() ? found->second : objects_.size();
  };
  return id.type == Value::Type::kString ? index_in(by_name_, id.bytes) : index_in(by_number_, id.Integer());
}

const Object* Document::Find(const Value& id) const {
  const std::size_t index = IndexOf(id);
  return index < objects_.size() ? &objects_[index] : nullptr;
}

std::vector<const Object*> Document::All(std::string_view type) const {
  std::vector<const Object*> found;
  for (const Object& object : objects_) {
    if (object.type == type) found.push_back(&object);
  }
  return found;
}

double Document::TicksPerSecond() const {
  // Since 2019 a file may count time in another unit, and says 127 if it does not.
  const Record& definition = root_.Child("FBXHeaderExtension").Child("OtherFlags").Child("TCDefinition");
  return !definition || definition.At(0).Integer() == 127 ? 46'186'158'000.0 : 141'120'000.0;
}

}  // namespace galley::mesh::fbx
