// Maya and 3ds Max export their own shaders as properties with names such as "Maya|baseColor" and
// "3dsMax|Parameters|base_color". The shaders differ more in spelling than in meaning, so each input is known
// here by a key: the last part of its name, in lower case, without underscores, and for a map without the
// word "map".
#pragma once

#include "kinds/mesh/fbx/material_draft.h"

namespace galley::mesh::fbx {

/// The keys that different shaders have for one input, with spaces between them.
using InputKeys = std::string_view;

class ShaderInputs {
 public:
  ShaderInputs(const Properties& given, std::span<MapLink> links);

  /// True if there is a value or a map for any of the keys. This marks nothing as read.
  bool Has(InputKeys keys) const;

  /// Each returns the first of the keys that the shader has, and marks it as read.
  const Property* Value(InputKeys keys) const;
  double Number(InputKeys keys, double fallback) const;
  Vector Color(InputKeys keys, Vector fallback) const;

  /// Returns the first of these maps that is connected and switched on, or null.
  MapLink* Map(InputKeys keys) const;

  /// Marks as read every value and map whose key begins with one of `prefixes`.
  void Skip(InputKeys prefixes) const;
  void SkipAll() const;

  /// True if a map, or a value that is not zero, has not been read.
  bool HasUnread() const;

  /// Marks as read what cannot show: ids, switches of maps, tints that are white, and the settings of
  /// renderers.
  void SkipWhatCannotShow() const;

 private:
  std::vector<std::pair<std::string, const Property*>> values_;
  std::vector<std::pair<std::string, MapLink*>> maps_;
};

}  // namespace galley::mesh::fbx
