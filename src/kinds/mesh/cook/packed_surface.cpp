#include "kinds/mesh/cook/packed_surface.h"

#include "geometry/box_tree.h"
#include "geometry/spatial_order.h"
#include "kinds/mesh/cook/grouping.h"

namespace galley::mesh {

std::size_t Level::TriangleCount() const {
  std::size_t count = 0;
  for (const PackedSurface& surface : surfaces) count += surface.indices.size() / 3;
  return count;
}

double LongestSideOf(std::span<const PackedSurface> surfaces) {
  Box box;
  for (const PackedSurface& surface : surfaces) {
    for (const Float3& position : surface.positions) box.Include(position);
  }
  return box.LongestSide();
}

void JoinedSurfaces::Add(std::span<const PackedSurface> surfaces) {
  for (const PackedSurface& surface : surfaces) {
    const auto base = static_cast<std::uint32_t>(positions.size());
    const std::size_t first = indices.size();
    indices.insert(indices.end(), surface.indices.begin(), surface.indices.end());
    for (std::uint32_t& index : std::span(indices).subspan(first)) index += base;
    positions.insert(positions.end(), surface.positions.begin(), surface.positions.end());
  }
}

void WeldVertices(PackedSurface& surface, const VertexLayout& layout, const Threads& threads) {
  const std::size_t stride = layout.whole_size;
  const std::uint8_t* bytes = surface.vertices.data();
  const std::vector<std::uint32_t> firsts = FirstEquals(
      surface.positions.size(), [&](std::size_t i) { return MixWords(0, bytes + i * stride, stride); },
      [&](std::size_t a, std::size_t b) {
        return std::memcmp(bytes + a * stride, bytes + b * stride, stride) == 0;
      },
      threads);
  threads.ForItems(surface.indices.size(),
                   [&](std::size_t i) { surface.indices[i] = firsts[surface.indices[i]]; });
}

void KeepUsed(PackedSurface& surface, const VertexLayout& layout, const Threads& threads) {
  const std::size_t stride = layout.whole_size;
  const std::vector<std::uint32_t> used = NumberByFirstUse(surface.indices, surface.positions.size());
  Bytes vertices(used.size() * stride);
  std::vector<Float3> positions(used.size());
  threads.ForItems(used.size(), [&](std::size_t i) {
    std::memcpy(&vertices[i * stride], &surface.vertices[used[i] * stride], stride);
    positions[i] = surface.positions[used[i]];
  });
  surface.vertices = std::move(vertices);
  surface.positions = std::move(positions);
}

void SortInSpace(PackedSurface& surface, const Threads& threads) {
  constexpr std::size_t kFewestWorthSorting = 256;
  if (surface.indices.size() / 3 < kFewestWorthSorting) return;
  const std::vector<std::uint32_t> order = SpatialOrder(surface.positions, surface.indices);
  std::vector<std::uint32_t> sorted(surface.indices.size());
  threads.ForItems(order.size(), [&](std::size_t i) {
    std::memcpy(&sorted[3 * i], &surface.indices[std::size_t{3} * order[i]], 3 * sizeof(sorted[0]));
  });
  surface.indices = std::move(sorted);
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
