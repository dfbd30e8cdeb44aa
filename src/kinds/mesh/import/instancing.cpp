#include "kinds/mesh/import/instancing.h"

#include <unordered_set>

#include "steps/input_limits.h"

namespace galley::mesh {

void KeepUses(std::vector<SourceSurface>& surfaces, const std::function<bool(NodeIndex)>& is_kept) {
  for (SourceSurface& source : surfaces) {
    std::erase_if(source.copies, [&](const SurfaceUse& copy) { return !is_kept(copy.node); });
    if (is_kept(source.node) || source.copies.empty()) continue;
    source.node = source.copies.front().node;
    source.offset = source.copies.front().offset;
    source.copies.erase(source.copies.begin());
  }
  std::erase_if(surfaces, [&](const SourceSurface& source) { return !is_kept(source.node); });
}

void ExpandInstances(SourceModel& model) {
  bool has_copies = false;
  for (SourceSurface& source : std::exchange(model.surfaces, {})) {
    has_copies = has_copies || !source.copies.empty();
    std::vector<SurfaceUse> uses;
    source.ForEachUse([&](const SurfaceUse& use) {
      const std::vector<Affine>& instances = model.nodes[IndexOf(use.node)].instances;
      if (instances.empty()) uses.push_back(use);
      for (const Affine& instance : instances) uses.push_back({use.node, instance * use.offset});
    });
    source.copies = std::vector<SurfaceUse>();
    for (std::size_t i = 1; i < uses.size(); ++i) model.surfaces.push_back(source);
    model.surfaces.push_back(std::move(source));
    const std::span added = std::span(model.surfaces).last(uses.size());
    for (std::size_t i = 0; i < uses.size(); ++i) {
      added[i].node = uses[i].node;
      added[i].offset = uses[i].offset;
    }
  }
  if (has_copies) std::ranges::stable_sort(model.surfaces, {}, &SourceSurface::node);
}

Hash ContentOf(const SourceSurface& source) {
  Packer packer;
  packer(source.material, source.surface.ignores_colors, Hash::Of(BytesOf(source.surface.indices)));
  ForEachAttribute(source.surface, [&](const auto& values) { packer(Hash::Of(BytesOf(values))); });
  for (const auto& [variant, material] : source.variant_materials) packer(variant, material);
  return Hash::Of(packer.Writer().View());
}

BakedSize BakedSize::Of(const SourceModel& model, bool counts_hidden) {
  // With fewer surfaces than this, few can be alike, and a large one is not worth the time to hash.
  constexpr std::size_t kFewestToCompare = 8;
  BakedSize size;
  std::unordered_set<Hash> seen;
  for (const SourceSurface& source : model.surfaces) {
    std::uint64_t count = 0;
    source.ForEachUse([&](const SurfaceUse& use) {
      const SourceNode& node = model.nodes[IndexOf(use.node)];
      if (counts_hidden || !node.is_hidden) count += std::max<std::size_t>(node.instances.size(), 1);
    });
    const std::uint64_t triangles = source.surface.indices.size() / 3;
    size.surfaces += count;
    size.vertices = CappedSum(size.vertices, CappedProduct(source.surface.positions.size(), count));
    size.triangles = CappedSum(size.triangles, CappedProduct(triangles, count));
    if (source.IsDeformed()) {
      size.distinct_triangles = CappedSum(size.distinct_triangles, CappedProduct(triangles, count));
    } else if (count > 0 &&
               (model.surfaces.size() < kFewestToCompare || seen.insert(ContentOf(source)).second)) {
      size.distinct_triangles += triangles;
    }
  }
  return size;
}

}  // namespace galley::mesh
