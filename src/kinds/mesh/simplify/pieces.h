// Drops small pieces of a mesh, such as bolts, leaves and ropes. A piece is a set of triangles that no point
// joins to any other.
//
// A piece goes once the allowed error covers both the square root of its area and its distance from the
// pieces that stay. So a bolt on a hull goes early, while a tree thins out instead of losing every leaf at
// once, and the last piece never goes.
#pragma once

#include "geometry/triangle_tree.h"
#include "kinds/mesh/simplify/working_mesh.h"

namespace galley::mesh {

class Pieces {
 public:
  explicit Pieces(WorkingMesh& mesh);

  /// Call this when the mesh has changed much, so that distances are measured to its present triangles.
  void Refresh() { tree_.reset(); }

  struct Dropped {
    std::size_t triangles = 0;
    float cost = 0;  ///< The highest.
  };

  /// Drops pieces that cost at most `most`, the smallest first, until `enough` triangles are gone.
  Dropped Drop(float most, std::size_t enough);

 private:
  struct Piece {
    std::uint32_t number = 0;
    float size = 0;
    float cost = 0;  ///< It may be understated until the piece has been measured.
  };

  /// Returns how far the piece lies from the others, and gives the one that it lies furthest from. It stops
  /// measuring once the distance is more than `most`.
  float Gap(std::uint32_t number, float most, std::uint32_t& host);

  WorkingMesh& mesh_;
  std::vector<std::uint32_t> piece_of_;  ///< For each triangle.
  Groups triangles_of_;
  std::vector<Piece> pieces_;           ///< Those that may go, the smallest first.
  std::vector<float> burdens_;          ///< For each piece, how far the dropped ones that it stands for lie.
  std::vector<std::uint8_t> is_gone_;   ///< For each piece.
  std::vector<std::uint32_t> indices_;  ///< Of the triangles in the tree.
  std::vector<std::uint32_t> owners_;   ///< The piece of each triangle in the tree.
  std::optional<TriangleTree> tree_;
};

}  // namespace galley::mesh
