#include "kinds/mesh/worker/draco_reader.h"

#include <draco/compression/decode.h>

#include "base/try.h"
#include "kinds/mesh/gltf/constants.h"
#include "kinds/mesh/gltf/reader.h"

namespace galley {
namespace {

namespace gltf = mesh::gltf;

std::uint32_t GltfTypeOf(draco::DataType type) {
  switch (type) {
    case draco::DT_INT8:
      return gltf::kByte;
    case draco::DT_UINT8:
      return gltf::kUnsignedByte;
    case draco::DT_INT16:
      return gltf::kShort;
    case draco::DT_UINT16:
      return gltf::kUnsignedShort;
    case draco::DT_UINT32:
      return gltf::kUnsignedInt;
    case draco::DT_FLOAT32:
      return gltf::kFloat;
    default:
      return 0;
  }
}

/// Draco stores each distinct value once, and maps points to values.
Result<gltf::DracoValues> ValuesOfPoints(const draco::PointAttribute& attribute, std::uint32_t point_count) {
  gltf::DracoValues values{GltfTypeOf(attribute.data_type()), attribute.num_components()};
  if (values.component_type == 0) return values;
  const std::size_t size =
      values.components * static_cast<std::size_t>(draco::DataTypeLength(attribute.data_type()));
  if (attribute.buffer() == nullptr ||
      (!attribute.is_mapping_identity() && attribute.indices_map_size() < point_count))
    return Invalid("an attribute lacks values");
  const ByteSpan stored(attribute.buffer()->data(), attribute.buffer()->data_size());
  for (std::uint32_t point = 0; point < point_count; ++point) {
    const auto at =
        static_cast<std::size_t>(attribute.GetBytePos(attribute.mapped_index(draco::PointIndex(point))));
    if (at > stored.size() || size > stored.size() - at) return Invalid("an attribute lacks values");
    const ByteSpan value = stored.subspan(at, size);
    values.bytes.insert(values.bytes.end(), value.begin(), value.end());
  }
  return values;
}

Result<gltf::DracoMesh> DecodeDraco(ByteSpan compressed) {
  draco::DecoderBuffer buffer;
  buffer.Init(AsText(compressed).data(), compressed.size());
  const draco::StatusOr<std::unique_ptr<draco::Mesh>> decoded =
      draco::Decoder().DecodeMeshFromBuffer(&buffer);
  if (!decoded.ok()) return Invalid(decoded.status().error_msg_string());
  const draco::Mesh& source = *decoded.value();

  gltf::DracoMesh result;
  for (std::uint32_t face = 0; face < source.num_faces(); ++face) {
    for (const draco::PointIndex& corner : source.face(draco::FaceIndex(face)))
      result.indices.push_back(corner.value());
  }
  for (std::int32_t i = 0; i < source.num_attributes(); ++i) {
    const draco::PointAttribute& attribute = *source.attribute(i);
    GALLEY_ASSIGN(result.attributes[attribute.unique_id()], ValuesOfPoints(attribute, source.num_points()));
  }
  return result;
}

}  // namespace

Result<mesh::ModelRig> ReadDracoGltf(ImportContext& context) {
  return gltf::ReadGltf(context, DecodeDraco);
}

}  // namespace galley
