// What an importer says of a model's collision. The cook makes the shapes from it, so that editing one prop
// of a scene fits only that prop's shapes again. Everything is in the mesh's space: metres, Y up,
// right-handed, with counter-clockwise faces.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/serial.h"
#include "galley/result.h"
#include "geometry/affine.h"

namespace galley::collision {

inline constexpr std::string_view kCollisionKind = "collision";

/// What the cook makes of a piece's triangles.
enum class Fit : std::uint8_t {
  kBox,      ///< The box around them, along the axes of the piece's frame or along better ones.
  kSphere,   ///< The sphere around them.
  kCapsule,  ///< The capsule around them.
  kHull,     ///< Their convex hull.
  kHulls,    ///< Several convex hulls that together follow their surface.
  kMesh,     ///< The triangles themselves, welded.
};

/// Geometry that gives one shape, or for `Fit::kHulls` several.
struct Piece {
  std::string name;  ///< The name of the node that it comes from. It is empty for the whole mesh.
  Fit fit = Fit::kHull;
  bool is_authored =
      false;                ///< The artist modelled it as a shape, so the cook keeps it as exactly as it can.
  bool is_trigger = false;  ///< It detects what enters it, and stops nothing.
  std::optional<std::uint32_t> part;  ///< The part of the mesh that it belongs to, if it belongs to one.
  Affine frame;  ///< The axes and origin of its node. The positions have been moved by it already.

  std::vector<Float3> positions;        ///< They need not be welded.
  std::vector<std::uint32_t> indices;   ///< A box, sphere, capsule or hull may have positions alone.
  std::vector<std::uint32_t> surfaces;  ///< For each triangle, an index of the surface names.
  std::uint32_t surface = 0;            ///< The surface of a piece that has no triangles.
};

struct CanonicalCollision {
  std::vector<Piece> pieces;
  std::vector<std::string>
      surface_names;  ///< What each material is made of, such as "wood". No two are alike.

  std::uint32_t most_hulls = 0;          ///< For each piece of `Fit::kHulls`.
  std::uint32_t most_hull_vertices = 0;  ///< For each hull that the artist did not model.
};

void Fields(auto& visit, Is<Piece> auto& piece) {
  visit(piece.name, piece.fit, piece.is_authored, piece.is_trigger, piece.part, piece.frame, piece.positions,
        piece.indices, piece.surfaces, piece.surface);
}

void Fields(auto& visit, Is<CanonicalCollision> auto& collision) {
  visit(collision.pieces, collision.surface_names, collision.most_hulls, collision.most_hull_vertices);
}

/// Unpacks a product and checks every number and index in it.
Result<CanonicalCollision> ReadCanonicalCollision(ByteSpan product);

}  // namespace galley::collision
