// Reads a vertex attribute as a GPU would.
#include <algorithm>
#include <limits>

#include "base/byte_io.h"
#include "galley/mesh_view.h"

namespace galley {
namespace {

using Value = std::array<float, 4>;

template <typename Component>
Value Load(ByteSpan bytes, std::size_t count) {
  Value value{};
  for (std::size_t i = 0; i < count; ++i) {
    value[i] = static_cast<float>(LoadAt<Component>(bytes, i * sizeof(Component)));
  }
  return value;
}

template <typename Component>
Value LoadNormalized(ByteSpan bytes) {
  Value value = Load<Component>(bytes, 4);
  for (float& component : value)
    component = std::max(component / std::numeric_limits<Component>::max(), -1.0F);
  return value;
}

Value Load(VertexFormat format, ByteSpan bytes) {
  switch (format) {
    case VertexFormat::kFloat32x2:
      return Load<float>(bytes, 2);
    case VertexFormat::kFloat32x3:
      return Load<float>(bytes, 3);
    case VertexFormat::kFloat32x4:
      return Load<float>(bytes, 4);
    case VertexFormat::kUint16x2:
      return Load<std::uint16_t>(bytes, 2);
    case VertexFormat::kUint16x4:
      return Load<std::uint16_t>(bytes, 4);
    case VertexFormat::kUnorm8x4:
      return LoadNormalized<std::uint8_t>(bytes);
    case VertexFormat::kUnorm16x4:
      return LoadNormalized<std::uint16_t>(bytes);
    case VertexFormat::kSnorm8x4:
      return LoadNormalized<std::int8_t>(bytes);
    case VertexFormat::kSnorm16x4:
      return LoadNormalized<std::int16_t>(bytes);
  }
  return {};
}

}  // namespace

std::array<float, 4> VertexAttribute::Read(ByteSpan vertex) const {
  Value value = Load(format, vertex.subspan(offset));
  for (std::size_t i = 0; i < value.size(); ++i) value[i] = value[i] * scale[i] + bias[i];
  return value;
}

}  // namespace galley
