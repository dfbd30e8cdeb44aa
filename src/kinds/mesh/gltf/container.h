#pragma once

#include <optional>
#include <string_view>

#include "galley/bytes.h"
#include "galley/result.h"

namespace galley::mesh::gltf {

struct Container {
  std::string_view json;
  std::optional<ByteSpan> binary;
  bool has_other_chunks = false;  ///< An extension or a tool has added chunks of its own to the GLB.
};

/// Splits a GLB into its chunks, or takes text as it is. It goes by content, whatever the extension says.
Result<Container> OpenContainer(ByteSpan file);

}  // namespace galley::mesh::gltf
