// Reads a vertex attribute as a GPU would.
#include <algorithm>
#include <cassert>
#include <cmath>
#include <limits>

#include "base/byte_io.h"
#include "formats/mesh/mesh_layout.h"
#include "galley/vertex_attribute.h"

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
Value LoadNormalized(ByteSpan bytes, std::size_t count) {
  Value value = Load<Component>(bytes, count);
  for (float& component : value)
    component = std::max(component / std::numeric_limits<Component>::max(), -1.0F);
  return value;
}

Value LoadHalves(ByteSpan bytes, std::size_t count) {
  Value value{};
  for (std::size_t i = 0; i < count; ++i) {
    const int bits = LoadAt<std::uint16_t>(bytes, 2 * i);
    const int exponent = bits >> 10 & 31;
    const float size =
        std::ldexp(static_cast<float>((bits & 1023) + (exponent > 0 ? 1024 : 0)), std::max(exponent, 1) - 25);
    value[i] = bits >> 15 != 0 ? -size : size;
  }
  return value;
}

Value LoadTenBits(ByteSpan bytes) {
  const auto word = LoadAt<std::uint32_t>(bytes, 0);
  const auto field = [&](unsigned shift, unsigned bits) {
    const std::int32_t number = static_cast<std::int32_t>(word << (32 - shift - bits)) >> (32 - bits);
    return std::max(static_cast<float>(number) / static_cast<float>((1U << (bits - 1)) - 1), -1.0F);
  };
  return {field(0, 10), field(10, 10), field(20, 10), field(30, 2)};
}

Value Load(VertexFormat format, ByteSpan bytes) {
  const std::size_t size = mesh_layout::SizeOf(format);
  switch (format) {
    case VertexFormat::kFloat32x2:
    case VertexFormat::kFloat32x3:
    case VertexFormat::kFloat32x4:
      return Load<float>(bytes, size / 4);
    case VertexFormat::kFloat16x2:
    case VertexFormat::kFloat16x4:
      return LoadHalves(bytes, size / 2);
    case VertexFormat::kUint8x4:
      return Load<std::uint8_t>(bytes, size);
    case VertexFormat::kUint16x2:
    case VertexFormat::kUint16x4:
      return Load<std::uint16_t>(bytes, size / 2);
    case VertexFormat::kUnorm8x4:
      return LoadNormalized<std::uint8_t>(bytes, size);
    case VertexFormat::kUnorm16x2:
    case VertexFormat::kUnorm16x4:
      return LoadNormalized<std::uint16_t>(bytes, size / 2);
    case VertexFormat::kSnorm8x4:
      return LoadNormalized<std::int8_t>(bytes, size);
    case VertexFormat::kSnorm16x2:
    case VertexFormat::kSnorm16x4:
      return LoadNormalized<std::int16_t>(bytes, size / 2);
    case VertexFormat::kSnorm10x3:
      return LoadTenBits(bytes);
  }
  return {};
}

Value Unfolded(const Value& folded) {
  const float z = 1 - std::abs(folded[0]) - std::abs(folded[1]);
  const float x = folded[0] - std::copysign(std::max(-z, 0.0F), folded[0]);
  const float y = folded[1] - std::copysign(std::max(-z, 0.0F), folded[1]);
  const float length = std::sqrt(x * x + y * y + z * z);
  return {x / length, y / length, z / length, folded[3]};
}

}  // namespace

std::array<float, 4> VertexAttribute::Read(ByteSpan vertex) const {
  assert(InBounds(offset, mesh_layout::SizeOf(format), vertex.size()) && "the vertex is too short");
  Value value = Load(format, vertex.subspan(offset));
  for (std::size_t i = 0; i < value.size(); ++i) value[i] = value[i] * scale[i] + bias[i];
  return encoding == VertexEncoding::kOctahedral ? Unfolded(value) : value;
}

}  // namespace galley
