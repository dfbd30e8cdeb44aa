#include "kinds/mesh/cook/packed_surface.h"

#include <meshoptimizer.h>

#include <cstring>
#include <limits>

namespace galley::mesh {
namespace {

/// Writes one attribute of every vertex. Components that `Value` lacks stay zero.
template <typename Value>
class AttributeWriter {
 public:
  AttributeWriter(const std::vector<Value>& values, std::uint8_t* first, std::size_t stride)
      : values_(values), first_(first), stride_(stride) {}

  void Write(const LaidOutAttribute& attribute) const {
    const VertexAttribute& stored = attribute.stored;
    switch (stored.format) {
      case VertexFormat::kFloat32x2:
      case VertexFormat::kFloat32x3:
      case VertexFormat::kFloat32x4:
        return Each([&](float value, std::size_t) { return attribute.grid.Snap(value); });
      case VertexFormat::kUint16x2:
      case VertexFormat::kUint16x4:
        return Each([&](float value, std::size_t i) {
          return static_cast<std::uint16_t>((attribute.grid.Snap(value) - stored.bias[i]) / stored.scale[i]);
        });
      case VertexFormat::kUnorm8x4:
        return EachNormalized<std::uint8_t>();
      case VertexFormat::kUnorm16x4:
        return EachNormalized<std::uint16_t>();
      case VertexFormat::kSnorm8x4:
        return EachNormalized<std::int8_t>();
      case VertexFormat::kSnorm16x4:
        return EachNormalized<std::int16_t>();
    }
  }

 private:
  void Each(const auto& convert) const {
    for (std::size_t vertex = 0; vertex < values_.size(); ++vertex) {
      for (std::size_t i = 0; i < std::tuple_size_v<Value>; ++i) {
        const auto component = convert(values_[vertex][i], i);
        std::memcpy(first_ + vertex * stride_ + i * sizeof(component), &component, sizeof(component));
      }
    }
  }

  template <typename Component>
  void EachNormalized() const {
    Each([](float value, std::size_t) {
      const float scaled = std::clamp(value, -1.0F, 1.0F) * std::numeric_limits<Component>::max();
      return static_cast<Component>(scaled + std::copysign(0.5F, scaled));
    });
  }

  const std::vector<Value>& values_;
  std::uint8_t* first_;
  std::size_t stride_;
};

}  // namespace

PackedSurface Quantize(const Surface& surface, const VertexLayout& layout) {
  const std::size_t count = surface.positions.size();
  PackedSurface packed{surface.part, surface.material_slot, surface.indices, Bytes(count * layout.stride)};
  for (const LaidOutAttribute& attribute : layout.attributes) {
    const auto write = [&]<typename Value>(const std::vector<Value>& values, Value absent) {
      const std::vector<Value> filler(values.empty() ? count : 0, absent);
      AttributeWriter(values.empty() ? filler : values, &packed.vertices[attribute.stored.offset],
                      layout.stride)
          .Write(attribute);
    };
    switch (attribute.stored.semantic) {
      case VertexSemantic::kPosition:
        write(surface.positions, Float3{});
        break;
      case VertexSemantic::kNormal:
        write(surface.normals, Float3{});
        break;
      case VertexSemantic::kTangent:
        write(surface.tangents, Float4{});
        break;
      case VertexSemantic::kUv0:
        write(surface.uvs[0], Float2{});
        break;
      case VertexSemantic::kUv1:
        write(surface.uvs[1], Float2{});
        break;
      case VertexSemantic::kColor:
        write(surface.colors, Float4{1, 1, 1, 1});
        break;
    }
  }
  for (const std::uint32_t index : surface.indices) packed.extent.Include(surface.positions[index]);
  for (Float3* corner : {&packed.extent.min, &packed.extent.max}) {
    for (float& value : *corner) value = layout.attributes.front().grid.Snap(value);
  }
  return packed;
}

void WeldVertices(PackedSurface& surface, std::size_t stride) {
  std::vector<std::uint32_t>& indices = surface.indices;
  std::vector<std::uint32_t> remap(surface.vertices.size() / stride);
  const std::size_t distinct = meshopt_generateVertexRemap(remap.data(), indices.data(), indices.size(),
                                                           surface.vertices.data(), remap.size(), stride);
  Bytes welded(distinct * stride);
  meshopt_remapVertexBuffer(welded.data(), surface.vertices.data(), remap.size(), stride, remap.data());
  meshopt_remapIndexBuffer(indices.data(), indices.data(), indices.size(), remap.data());
  surface.vertices = std::move(welded);
}

void OrderForGpu(PackedSurface& surface, std::size_t stride) {
  std::vector<std::uint32_t>& indices = surface.indices;
  const std::size_t count = surface.vertices.size() / stride;
  meshopt_optimizeVertexCache(indices.data(), indices.data(), indices.size(), count);
  meshopt_optimizeVertexFetch(surface.vertices.data(), indices.data(), indices.size(),
                              surface.vertices.data(), count, stride);
}

}  // namespace galley::mesh
