// The named values that an FBX object has besides its records, such as "Lcl Translation" or "DiffuseColor".
#pragma once

#include <span>
#include <string>

#include "geometry/vectors.h"
#include "kinds/mesh/fbx/records.h"

namespace galley::mesh::fbx {

struct Property {
  std::string_view name;
  std::string_view type;   ///< Such as "Color" or "KString".
  std::string_view flags;  ///< Letters such as 'U' for a user's own property, and 'H' for a hidden one.

  /// A number that a tool limits is followed by its limits, so the type says how many of these are the value.
  std::array<double, 4> numbers{};
  std::uint8_t count = 0;
  std::string text;  ///< A string's value, or the names of an enum's choices.

  /// True for an artist's custom property. A look-up by name does not find one, since it may be called
  /// "Show".
  bool is_users = false;

  /// Set once the reader has taken the property into account. What is never set gets reported: see unread.h.
  mutable bool is_read = false;

  Vector Triple() const { return count < 3 ? Vector{1, 1, 1} * numbers[0] : Widen(numbers); }

  /// Returns how many of `numbers` are the value.
  std::size_t ValueSize() const;

  /// True if its value is zero or empty, which is how FBX says that something is off.
  bool IsOff() const;
};

/// An object's properties, over the defaults that the file gives for objects of its type.
class Properties {
 public:
  Properties() = default;

  /// Autodesk's programs flag some of their own properties as the user's. Blender flags only the user's.
  enum class UserFlags : std::uint8_t { kLoose, kExact };

  /// Reads the table among the children of `owner`. `defaults` may be null, and must outlive this object.
  Properties(const Record& owner, const Properties* defaults, UserFlags flags = UserFlags::kLoose);

  /// Each of these marks the property as read. The first finds only what the object itself says.
  const Property* FindOwn(std::string_view name) const;
  const Property* Find(std::string_view name) const;
  double Real(std::string_view name, double fallback) const;
  std::int64_t Integer(std::string_view name, std::int64_t fallback) const;
  Vector Triple(std::string_view name, Vector fallback = {}) const;
  std::string_view Text(std::string_view name) const;

  /// Finds a property of the object, a custom one too, and does not mark it as read.
  const Property* Peek(std::string_view name) const;

  std::span<const Property> Own() const { return own_; }

  /// True if the object's value for `property` is the default that the file gives.
  bool IsDefault(const Property& property) const;

 private:
  std::vector<Property> own_;
  const Properties* defaults_ = nullptr;
};

/// Returns a string value, with the escapes of a text file replaced.
std::string Unescaped(std::string_view text, Syntax syntax);

}  // namespace galley::mesh::fbx
