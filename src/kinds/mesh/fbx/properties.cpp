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

Properties::Properties(const Record& owner, const Properties* defaults) : defaults_(defaults) {
  for (const std::string_view table : {"Properties70", "Properties60"}) {
    for (const Record& record : owner.Child(table).children) own_.push_back(ReadProperty(record));
  }
  std::ranges::stable_sort(own_, {}, &Property::name);
}

const Property* Properties::FindOwn(std::string_view name) const {
  const auto found = std::ranges::lower_bound(own_, name, {}, &Property::name);
  if (found == own_.end() || found->name != name) return nullptr;
  found->is_read = true;
  return &*found;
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
