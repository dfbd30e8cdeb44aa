#include "kinds/collision/canonical.h"

#include "steps/damaged_product.h"

namespace galley::collision {
namespace {

bool IsValidPiece(const Piece& piece, std::size_t surface_count) {
  const auto are_below = [](const std::vector<std::uint32_t>& indices, std::size_t count) {
    return std::ranges::all_of(indices, [&](std::uint32_t index) { return index < count; });
  };
  return piece.fit <= Fit::kMesh && piece.indices.size() == 3 * piece.surfaces.size() &&
         are_below(piece.indices, piece.positions.size()) && are_below(piece.surfaces, surface_count) &&
         piece.surface < surface_count && std::ranges::all_of(piece.positions, [](const Float3& position) {
           return FitsFloat(Widen(position));
         });
}

}  // namespace

Result<CanonicalCollision> ReadCanonicalCollision(ByteSpan product) {
  std::optional<CanonicalCollision> collision = Unpack<CanonicalCollision>(product);
  if (!collision) return DamagedProduct("collision");
  // Every shape has a surface, even in a model with no materials.
  if (collision->surface_names.empty()) collision->surface_names.emplace_back();
  for (const Piece& piece : collision->pieces) {
    if (!IsValidPiece(piece, collision->surface_names.size())) return DamagedProduct("collision");
  }
  return *std::move(collision);
}

}  // namespace galley::collision
