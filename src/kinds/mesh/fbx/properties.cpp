#include "kinds/mesh/fbx/properties.h"

#include <algorithm>

namespace galley::mesh::fbx {
namespace {

/// FBX 7 writes a property's name, type, label and flags before its value. FBX 6 has no label.
Property ReadProperty(const Record& record) {
  ValueCursor values = record.Values();
  Property property{.name = values.Next().bytes, .type = values.Next().bytes};
  if (record.name == "P") values.Next();
  property.flags = values.Next().bytes;
  while (const Value value = values.Next()) {
    if (value.type == Value::Type::kString) {
      property.text = Unescaped(value.bytes, record.syntax);
    } else if (property.count < property.numbers.size()) {
      property.numbers[property.count++] = value.Real();
    }
  }
  return property;
}

bool IsProgramsOwn(const Property& property, std::string_view owner_type) {
  const auto is_one_of = [&](std::initializer_list<std::string_view> names) {
    return std::ranges::count(names, property.name) > 0;
  };
  if (property.type == "Compound" || property.type == "Reference") return true;
  if (owner_type == "Material" &&
      is_one_of({"Opacity", "Diffuse", "Emissive", "Ambient", "Specular", "Shininess", "Reflectivity"}))
    return true;
  // These two say how a marker is drawn. An artist's numbers can be animated, and these cannot.
  if (is_one_of({"Look", "Size"}) && property.flags == "U" && property.count > 0) return true;
  return is_one_of({"currentUVSet", "lockInfluenceWeights", "filmboxTypeID", "MaxHandle"}) ||
         property.name.starts_with("Maya|") || property.name.starts_with("3dsMax|") ||
         property.name.starts_with("mr displacement");
}

}  // namespace

std::size_t Property::ValueSize() const {
  const bool has_several =
      type.starts_with("Vector") || type.starts_with("Color") || type.starts_with("Lcl ");
  return has_several ? count : std::min<std::size_t>(count, 1);
}

bool Property::IsOff() const {
  const std::span value = std::span(numbers).first(ValueSize());
  return (count > 0 || text.empty()) && std::ranges::count(value, 0.0) == std::ssize(value);
}

Properties::Properties(const Record& owner, const Properties* defaults, UserFlags flags)
    : defaults_(defaults) {
  for (const std::string_view table : {"Properties70", "Properties60"}) {
    for (const Record& record : owner.Child(table).children) {
      Property& property = own_.emplace_back(ReadProperty(record));
      property.is_users = property.flags.find('U') != std::string_view::npos &&
                          (flags == UserFlags::kExact || !IsProgramsOwn(property, owner.name));
    }
  }
  std::ranges::stable_sort(own_, {},
                           [](const Property& each) { return std::pair(each.name, each.is_users); });
}

const Property* Properties::Peek(std::string_view name) const {
  const auto found = std::ranges::lower_bound(own_, name, {}, &Property::name);
  return found != own_.end() && found->name == name ? &*found : nullptr;
}

const Property* Properties::FindOwn(std::string_view name) const {
  const Property* found = Peek(name);
  if (found == nullptr || found->is_users) return nullptr;
  found->is_read = true;
  return found;
}

const Property* Properties::Find(std::string_view name) const {
  const Property* own = FindOwn(name);
  return own != nullptr || defaults_ == nullptr ? own : defaults_->FindOwn(name);
}

double Properties::Real(std::string_view name, double fallback) const {
  const Property* found = Find(name);
  return found != nullptr && found->count > 0 ? found->numbers[0] : fallback;
}

std::int64_t Properties::Integer(std::string_view name, std::int64_t fallback) const {
  const double number = Real(name, static_cast<double>(fallback));
  return std::abs(number) < 9e18 ? static_cast<std::int64_t>(number) : fallback;
}

Vector Properties::Triple(std::string_view name, Vector fallback) const {
  const Property* found = Find(name);
  return found != nullptr && found->count > 0 ? found->Triple() : fallback;
}

std::string_view Properties::Text(std::string_view name) const {
  const Property* found = Find(name);
  return found != nullptr ? std::string_view(found->text) : std::string_view();
}

bool Properties::IsDefault(const Property& property) const {
  const Property* usual = defaults_ != nullptr ? defaults_->FindOwn(property.name) : nullptr;
  return usual != nullptr && usual->numbers == property.numbers && usual->text == property.text;
}

std::string Unescaped(std::string_view text, Syntax syntax) {
  // There is no escape for the ampersand itself.
  constexpr std::array<std::pair<std::string_view, char>, 3> kEscapes = {
      {{"&quot;", '"'}, {"&cr;", '\r'}, {"&lf;", '\n'}}};
  if (syntax != Syntax::kText || text.find('&') == std::string_view::npos) return std::string(text);
  std::string plain;
  while (!text.empty()) {
    const auto escape =
        std::ranges::find_if(kEscapes, [&](const auto& each) { return text.starts_with(each.first); });
    plain += escape != kEscapes.end() ? escape->second : text.front();
    text.remove_prefix(escape != kEscapes.end() ? escape->first.size() : 1);
  }
  return plain;
}

}  // namespace galley::mesh::fbx
