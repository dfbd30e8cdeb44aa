#include "kinds/mesh/cook/quantize.h"

#include <meshoptimizer.h>

#include <cstring>
#include <limits>

#include "formats/mesh/mesh_layout.h"

namespace galley::mesh {
namespace {

inline int RoundNormalized(float value, float lowest, int steps) {
  const float scaled = std::clamp(value, lowest, 1.0F) * static_cast<float>(steps);
  return static_cast<int>(scaled + std::copysign(0.5F, scaled));
}

template <typename Component>
Component ToNormalized(float value) {
  return static_cast<Component>(
      RoundNormalized(value, std::is_signed_v<Component> ? -1 : 0, std::numeric_limits<Component>::max()));
}

std::uint32_t ToTenBits(const Float4& value) {
  const auto field = [&](std::size_t i, int steps) {
    return static_cast<std::uint32_t>(RoundNormalized(value[i], -1, steps) & (2 * steps + 1)) << (10 * i);
  };
  return field(0, 511) | field(1, 511) | field(2, 511) | field(3, 1);
}

/// See VertexEncoding::kOctahedral.
Float4 Folded(const Float4& direction) {
  const float size = std::abs(direction[0]) + std::abs(direction[1]) + std::abs(direction[2]);
  const float outward = std::max(-direction[2], 0.0F);
  const auto fold = [&](float number) { return (number + std::copysign(outward, number)) / size; };
  return size > 0 ? Float4{fold(direction[0]), fold(direction[1]), 0, direction[3]}
                  : Float4{0, 0, 0, direction[3]};
}

/// Writes one attribute of every vertex.
class AttributeWriter {
 public:
  AttributeWriter(std::span<const Float4> values, std::uint8_t* first, std::size_t stride)
      : values_(values), first_(first), stride_(stride) {}

  void Write(VertexFormat format) const {
    const std::size_t size = mesh_layout::SizeOf(format);
    switch (format) {
      case VertexFormat::kFloat32x2:
      case VertexFormat::kFloat32x3:
      case VertexFormat::kFloat32x4:
        return Each(size, [](float value) { return value; });
      case VertexFormat::kFloat16x2:
      case VertexFormat::kFloat16x4:
        return Each(size,
                    [](float value) { return meshopt_quantizeHalf(std::clamp(value, -65504.0F, 65504.0F)); });
      case VertexFormat::kUint8x4:
        return Each(size, [](float value) { return static_cast<std::uint8_t>(value); });
      case VertexFormat::kUint16x2:
      case VertexFormat::kUint16x4:
        return Each(size, [](float value) { return static_cast<std::uint16_t>(value); });
      case VertexFormat::kUnorm8x4:
        return Each(size, [](float value) { return ToNormalized<std::uint8_t>(value); });
      case VertexFormat::kUnorm16x2:
      case VertexFormat::kUnorm16x4:
        return Each(size, [](float value) { return ToNormalized<std::uint16_t>(value); });
      case VertexFormat::kSnorm8x4:
        return Each(size, [](float value) { return ToNormalized<std::int8_t>(value); });
      case VertexFormat::kSnorm16x2:
      case VertexFormat::kSnorm16x4:
        return Each(size, [](float value) { return ToNormalized<std::int16_t>(value); });
      case VertexFormat::kSnorm10x3:
        for (std::size_t vertex = 0; vertex < values_.size(); ++vertex) {
          const std::uint32_t packed = ToTenBits(values_[vertex]);
          std::memcpy(first_ + vertex * stride_, &packed, sizeof(packed));
        }
    }
  }

 private:
  void Each(std::size_t size, const auto& convert) const {
    const std::size_t components = size / sizeof(convert(0));
    components == 4 ? EachOf<4>(convert) : components == 3 ? EachOf<3>(convert) : EachOf<2>(convert);
  }

  /// With every size known, the compiler converts a vertex's components at once.
  template <std::size_t Components>
  void EachOf(const auto& convert) const {
    std::uint8_t* out = first_;
    const std::size_t stride = stride_;
    for (const Float4& value : values_) {
      const std::array converted = {convert(value[0]), convert(value[1]), convert(value[2]),
                                    convert(value[3])};
      std::memcpy(out, converted.data(), Components * sizeof(converted[0]));
      out += stride;
    }
  }

  std::span<const Float4> values_;
  std::uint8_t* first_;
  std::size_t stride_;
};

/// Gives the attribute of the vertices from `first` on, as many as `out` holds. Components that it lacks are
/// zero.
void Gather(const Surface& surface, VertexSemantic semantic, std::size_t first, std::span<Float4> out) {
  const auto copy = [&]<typename Value>(const std::vector<Value>& values, Float4 absent = {},
                                        std::size_t skip = 0) {
    if (values.empty()) return std::fill(out.begin(), out.end(), absent);
    for (std::size_t vertex = 0; vertex < out.size(); ++vertex) {
      const Value& value = values[first + vertex];
      const auto at = [&](std::size_t i) {
        return i < value.size() ? static_cast<float>(value[skip + i]) : 0;
      };
      out[vertex] = {at(0), at(1), at(2), at(3)};
    }
  };
  switch (semantic) {
    case VertexSemantic::kPosition:
      return copy(surface.positions);
    case VertexSemantic::kNormal:
      return copy(surface.normals);
    case VertexSemantic::kTangent:
      return copy(surface.tangents);
    case VertexSemantic::kUv0:
      return copy(surface.uvs[0]);
    case VertexSemantic::kUv1:
      return copy(surface.uvs[1]);
    case VertexSemantic::kColor:
      return copy(surface.colors, {1, 1, 1, 1});
    case VertexSemantic::kJoints:
      return copy(surface.joints);
    case VertexSemantic::kWeights:
      return copy(surface.weights, {1, 0, 0, 0});
    case VertexSemantic::kJoints1:
      return copy(surface.joints, {}, 4);
    case VertexSemantic::kWeights1:
      return copy(surface.weights, {}, 4);
  }
}

/// From what a value means to what a GPU is to read.
void ToStored(const LaidOutAttribute& attribute, std::span<Float4> values) {
  if (attribute.stored.encoding == VertexEncoding::kOctahedral)
    std::ranges::transform(values, values.begin(), Folded);
  if (attribute.grid.step == 0) return;
  const Grid grid = attribute.grid;
  const Float4 bias = attribute.stored.bias;
  const Float4 scale = attribute.stored.scale;
  for (Float4& value : values) {
    const Float4 snapped = {grid.Snap(value[0]), grid.Snap(value[1]), grid.Snap(value[2]), value[3]};
    value = {(snapped[0] - bias[0]) / scale[0], (snapped[1] - bias[1]) / scale[1],
             (snapped[2] - bias[2]) / scale[2], (snapped[3] - bias[3]) / scale[3]};
  }
}

}  // namespace

Bytes Quantize(const Surface& surface, const VertexLayout& layout, const Threads& threads) {
  constexpr std::size_t kVerticesAtOnce = 16384;
  Bytes vertices(surface.positions.size() * layout.whole_size);
  threads.ForRuns(surface.positions.size(), kVerticesAtOnce, [&](std::size_t first, std::size_t end) {
    std::array<Float4, 256> batch;
    for (; first < end; first += batch.size()) {
      const std::span<Float4> values = std::span(batch).first(std::min(batch.size(), end - first));
      for (const LaidOutAttribute& attribute : layout.attributes) {
        Gather(surface, attribute.stored.semantic, first, values);
        ToStored(attribute, values);
        AttributeWriter(values, &vertices[first * layout.whole_size + attribute.place], layout.whole_size)
            .Write(attribute.stored.format);
      }
    }
  });
  for (std::size_t vertex = 0; layout.morph_row_place && vertex < surface.morph_rows.size(); ++vertex)
    std::memcpy(&vertices[vertex * layout.whole_size + *layout.morph_row_place], &surface.morph_rows[vertex],
                4);
  return vertices;
}

}  // namespace galley::mesh
