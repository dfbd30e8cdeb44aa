// Typed arrays within buffer views. Each is checked once and read an element at a time, so a small primitive
// costs little however large the accessor that it shares.
#pragma once

#include <array>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "kinds/mesh/gltf/buffers.h"
#include "kinds/mesh/gltf/draco.h"

namespace galley::mesh::gltf {

/// All its elements lie within their buffers. An index that is passed in must be below `count`.
struct Accessor {
  std::size_t number = 0;  ///< In the file's list.
  std::uint32_t count = 0;
  std::uint32_t component_type = 0;
  std::size_t components = 0;
  std::size_t element_size = 0;
  bool normalized = false;
  ByteSpan bytes;  ///< Empty when every element that is not sparse is zero.
  std::size_t stride = 0;
  std::vector<std::uint32_t> sparse_indices;  ///< Rising.
  ByteSpan sparse_values;

  std::string Place() const;
  bool IsUnsigned() const;

  /// The first component, of an accessor that `IsUnsigned`.
  std::uint32_t Unsigned(std::uint32_t index) const;

  /// Writes the element's components to the front of `out`, which must have room.
  void Read(std::uint32_t index, std::span<float> out) const;

  /// Every component of every element.
  std::vector<float> ReadAll() const;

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
  Accessors(const Json& root, Buffers& buffers, JobContext& context)
      : context_(context), buffers_(buffers), items_(root["accessors"].Items()), opened_(items_.size()) {}

  /// The accessor that `index` names, which must have one of `types`. It lasts as long as this object.
  Result<const Accessor*> Get(const Json& index, std::initializer_list<std::string_view> types);

  /// What `Get` would give, but with `values` for its elements. They must outlive it.
  Result<Accessor> Over(const Json& index, std::initializer_list<std::string_view> types,
                        const DracoValues& values);

  /// Counts numbers that `user` is about to copy. Any number of users may share one accessor, so a small file
  /// can describe more than a machine holds.
  Status Reserve(const Json& user, std::uint64_t numbers);

 private:
  Result<std::size_t> Find(const Json& index, std::initializer_list<std::string_view> types) const;
  Result<Accessor> Open(std::size_t number);
  Status OpenSparse(const Json& sparse, Accessor& accessor);
  Status Locate(const Json& json, Accessor& accessor);

  JobContext& context_;
  Buffers& buffers_;
  std::vector<Json> items_;
  std::vector<std::optional<Accessor>> opened_;
  std::uint64_t reserved_ = 0;  ///< In bytes.
};

}  // namespace galley::mesh::gltf
