// A primitive's indices and attributes, alike whether accessors or Draco hold them.
#pragma once

#include <deque>

#include "kinds/mesh/gltf/document.h"

namespace galley::mesh::gltf {

class Vertices {
 public:
  Vertices(const Document& file, const Json& primitive)
      : file_(file),
        primitive_(primitive),
        attributes_(primitive["attributes"]),
        draco_(primitive["extensions"][kDraco]) {}

  /// Call it first, for a primitive that has a POSITION. Returns the indices, each in range.
  Result<std::vector<std::uint32_t>> Open();

  /// If so, the indices are a triangle list whatever the primitive's mode.
  bool IsCompressed() const { return static_cast<bool>(draco_); }

  /// These check that there is an element for each vertex. Null if there is no such attribute.
  Result<const Accessor*> Attribute(std::string_view name, std::initializer_list<std::string_view> types);
  Result<const Accessor*> Deltas(const Json& target, std::string_view name);

 private:
  Status Decompress();
  Result<const Accessor*> Find(std::string_view name, std::initializer_list<std::string_view> types);
  Result<const Accessor*> CheckCount(const Json& index, const Accessor* accessor) const;
  Result<std::vector<std::uint32_t>> ReadIndices() const;

  const Document& file_;
  Json primitive_;
  Json attributes_;
  Json draco_;
  DracoMesh decoded_;
  std::deque<Accessor> over_decoded_;
  std::uint32_t count_ = 0;
};

}  // namespace galley::mesh::gltf
