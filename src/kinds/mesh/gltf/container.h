#pragma once

#include <optional>
#include <string_view>

#include "galley/bytes.h"
#include "galley/result.h"

namespace galley::mesh::gltf {

struct Container {
  std::string_view json;
  std::optional<ByteSpan> binary;
};

/// Splits a GLB into its chunks, or takes text as it is. It goes by content, whatever the extension says.
Result<Container> OpenContainer(ByteSpan file);

}  // namespace galley::mesh::gltf
