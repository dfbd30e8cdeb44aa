#pragma once

#include "galley/bytes.h"
#include "kinds/mesh/gltf/json.h"

namespace galley::mesh::gltf {

inline constexpr std::string_view kExtMeshopt = "EXT_meshopt_compression";
inline constexpr std::string_view kKhrMeshopt = "KHR_meshopt_compression";

/// The extension object of a buffer view. It is absent if the view is not compressed.
inline Json MeshoptPacking(const Json& view) {
  const Json extensions = view["extensions"];
  return extensions[extensions[kExtMeshopt] ? kExtMeshopt : kKhrMeshopt];
}

/// Decodes a buffer view, given its extension object.
Result<Bytes> DecodeMeshopt(const Json& packing, ByteSpan packed);

}  // namespace galley::mesh::gltf
