// The bytes behind a glTF's buffers and buffer views. A buffer is read when first needed, so one that holds
// nothing that is cooked is not an input.
#pragma once

#include <cstddef>
#include <deque>
#include <optional>
#include <vector>

#include "galley/importer.h"
#include "kinds/mesh/gltf/json.h"

namespace galley::mesh::gltf {

struct BufferView {
  ByteSpan bytes;
  std::size_t stride = 0;  ///< Zero when elements are tightly packed.
};

/// Every span that it returns lasts as long as it does.
class Buffers {
 public:
  Buffers(ImportContext& context, const Json& root, std::optional<ByteSpan> binary_chunk);

  /// `index` is a value that names a buffer view. One that meshopt compressed comes back decoded.
  Result<BufferView> View(const Json& index);

  Result<ByteSpan> DataUri(const Json& uri);

 private:
  Result<BufferView> Open(const Json& view);
  Result<ByteSpan> Content(const Json& view);
  Result<ByteSpan> Range(const Json& json);
  Result<ByteSpan> Buffer(const Json& index);
  Result<ByteSpan> Load(std::size_t index);

  ImportContext& context_;
  std::optional<ByteSpan> binary_chunk_;
  std::vector<Json> views_;
  std::vector<Json> buffers_;
  std::vector<std::optional<ByteSpan>> loaded_;
  std::vector<std::optional<BufferView>> opened_;
  std::deque<Bytes> decoded_;
};

}  // namespace galley::mesh::gltf
