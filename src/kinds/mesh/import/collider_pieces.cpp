#include "kinds/mesh/import/collider_pieces.h"

#include "base/text.h"
#include "base/try.h"
#include "kinds/mesh/import/bake.h"
#include "kinds/mesh/import/rig.h"

namespace galley::mesh {
namespace {

using ColliderSurfaces = std::vector<std::pair<const SourceSurface*, Affine>>;

Status FillPiece(const NodeCollider& collider, const ColliderSurfaces& surfaces, const Affine& frame,
                 collision::Piece& piece) {
  Surface points{.positions = collider.points};
  GALLEY_TRY(BakeTransform(points, frame));
  piece.positions = std::move(points.positions);
  piece.frame = surfaces.empty() ? frame : frame * surfaces.front().second;
  for (const auto& [source, offset] : surfaces) {
    Surface baked = source->surface;
    GALLEY_TRY(BakeTransform(baked, frame * offset));
    AddTriangles(baked, static_cast<std::uint32_t>(source->material), piece);
  }
  piece.surface = piece.surfaces.empty() ? kNoSurface : piece.surfaces.front();
  return {};
}

}  // namespace

Result<std::vector<collision::Piece>> PiecesOf(const SourceModel& model, std::span<const Affine> worlds,
                                               std::span<const std::optional<std::uint32_t>> part_of) {
  std::map<NodeIndex, ColliderSurfaces> of_node;
  for (const SourceSurface& source : model.collider_surfaces)
    source.ForEachUse([&](const SurfaceUse& use) { of_node[use.node].emplace_back(&source, use.offset); });
  const std::vector<Affine> once(1);
  std::vector<collision::Piece> pieces;
  for (std::size_t i = 0; i < model.nodes.size(); ++i) {
    const SourceNode& node = model.nodes[i];
    if (!node.collider) continue;
    const NodeCollider& collider = *node.collider;
    const ColliderSurfaces& surfaces = of_node[static_cast<NodeIndex>(i)];
    if (surfaces.empty() && collider.points.empty()) continue;
    GALLEY_TRY(CheckTransform(node, worlds[i]));
    for (const Affine& instance : node.instances.empty() ? once : node.instances) {
      collision::Piece piece{.name = ValidUtf8(node.name),
                             .fit = collider.fit,
                             .is_authored = collider.is_exact,
                             .is_trigger = collider.is_trigger,
                             .part = part_of[collider.owner ? IndexOf(*collider.owner) : i]};
      if (const Status filled = FillPiece(collider, surfaces, worlds[i] * instance, piece); !filled)
        return Within(node.place, filled.GetError());
      pieces.push_back(std::move(piece));
    }
  }
  return pieces;
}

void AddTriangles(const Surface& surface, std::uint32_t collision_surface, collision::Piece& piece) {
  const auto first = static_cast<std::uint32_t>(piece.positions.size());
  piece.positions.insert(piece.positions.end(), surface.positions.begin(), surface.positions.end());
  for (const std::uint32_t index : surface.indices) piece.indices.push_back(first + index);
  piece.surfaces.resize(piece.indices.size() / 3, collision_surface);
}

}  // namespace galley::mesh
