// Typed arrays within buffer views. Each is checked once and read an element at a time, so a small primitive
// costs little however large the accessor that it shares.
#pragma once

#include <array>
#include <cstdint>
#include <initializer_list>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "kinds/mesh/gltf/buffers.h"

namespace galley::mesh::gltf {

/// All its elements lie within their buffers. An index that is passed in must be below `count`.
struct Accessor {
  std::string place;
  std::uint32_t count = 0;
  std::uint32_t component_type = 0;
  std::size_t components = 0;
  std::size_t element_size = 0;
  bool normalized = false;
  ByteSpan bytes;  ///< Empty when every element that is not sparse is zero.
  std::size_t stride = 0;
  std::vector<std::uint32_t> sparse_indices;  ///< Rising.
  ByteSpan sparse_values;

  bool IsUnsigned() const;

  /// The first component, of an accessor that `IsUnsigned`.
  std::uint32_t Unsigned(std::uint32_t index) const;

  /// Writes the element's components to the front of `out`, which must have room.
  void Read(std::uint32_t index, std::span<float> out) const;

  /// Components that the accessor lacks come from `fill`.
  template <std::size_t Size>
  std::vector<std::array<float, Size>> Gather(std::span<const std::uint32_t> indices,
                                              std::array<float, Size> fill = {}) const {
    std::vector<std::array<float, Size>> values(indices.size(), fill);
    for (std::size_t i = 0; i < indices.size(); ++i) Read(indices[i], values[i]);
    return values;
  }
};

class Accessors {
 public:
  Accessors(const Json& root, Buffers& buffers) : buffers_(buffers), items_(root["accessors"].Items()) {}

  /// The accessor that `index` names, which must have one of `types`. It lasts as long as this object.
  Result<const Accessor*> Get(const Json& index, std::initializer_list<std::string_view> types);

 private:
  Result<Accessor> Open(const Json& json);
  Status OpenSparse(const Json& sparse, Accessor& accessor);
  Status Locate(const Json& json, Accessor& accessor);

  Buffers& buffers_;
  std::vector<Json> items_;
  std::map<std::size_t, Accessor> opened_;
};

}  // namespace galley::mesh::gltf
