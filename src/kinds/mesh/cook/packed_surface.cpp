#include "kinds/mesh/cook/packed_surface.h"

#include <meshoptimizer.h>

namespace galley::mesh {

void WeldVertices(PackedSurface& surface, const VertexLayout& layout) {
  const std::size_t stride = layout.whole_size;
  std::vector<std::uint32_t>& indices = surface.indices;
  std::vector<std::uint32_t> remap(surface.vertices.size() / stride);
  const std::size_t distinct = meshopt_generateVertexRemap(remap.data(), indices.data(), indices.size(),
                                                           surface.vertices.data(), remap.size(), stride);
  Bytes welded(distinct * stride);
  meshopt_remapVertexBuffer(welded.data(), surface.vertices.data(), remap.size(), stride, remap.data());
  meshopt_remapIndexBuffer(indices.data(), indices.data(), indices.size(), remap.data());
  surface.vertices = std::move(welded);
}

void OrderForVertexCache(PackedSurface& surface, const VertexLayout& layout) {
  std::vector<std::uint32_t>& indices = surface.indices;
  // The order for strips suits a GPU's cache nearly as well as the plain one, and its buffers code smaller.
  meshopt_optimizeVertexCacheStrip(indices.data(), indices.data(), indices.size(),
                                   surface.vertices.size() / layout.whole_size);
  surface = KeepUsed(std::move(indices), surface.vertices, layout);
}

PackedSurface KeepUsed(std::vector<std::uint32_t> indices, ByteSpan vertices, const VertexLayout& layout) {
  const std::size_t stride = layout.whole_size;
  std::vector<std::uint32_t> remap(vertices.size() / stride);
  const std::size_t used =
      meshopt_optimizeVertexFetchRemap(remap.data(), indices.data(), indices.size(), remap.size());
  meshopt_remapIndexBuffer(indices.data(), indices.data(), indices.size(), remap.data());
  PackedSurface surface{std::move(indices), Bytes(used * stride)};
  meshopt_remapVertexBuffer(surface.vertices.data(), vertices.data(), remap.size(), stride, remap.data());
  return surface;
}

std::vector<Float3> PositionsOf(const PackedSurface& surface, const VertexLayout& layout) {
  const LaidOutAttribute& attribute = *layout.Find(VertexSemantic::kPosition);
  std::vector<Float3> positions(surface.vertices.size() / layout.whole_size);
  for (std::size_t i = 0; i < positions.size(); ++i) {
    const Float4 value = ReadAttribute(surface, layout, attribute, i);
    positions[i] = {value[0], value[1], value[2]};
  }
  return positions;
}

Float4 ReadAttribute(const PackedSurface& surface, const VertexLayout& layout,
                     const LaidOutAttribute& attribute, std::size_t vertex) {
  return attribute.stored.Read(
      ByteSpan(surface.vertices)
          .subspan(vertex * layout.whole_size + attribute.place - attribute.stored.offset));
}

std::uint32_t MorphRowOf(const PackedSurface& surface, const VertexLayout& layout, std::size_t vertex) {
  return LoadAt<std::uint32_t>(surface.vertices,
                               vertex * layout.whole_size + layout.morph_row_place.value_or(0));
}

}  // namespace galley::mesh
