#include "kinds/mesh/cook/meshlet_growth.h"

#include <cassert>

#include "kinds/mesh/cook/grouping.h"

namespace galley::mesh {
namespace {

class MeshletGrower {
 public:
  MeshletGrower(std::span<std::uint32_t> indices, std::size_t vertex_count, const MeshletSettings& settings)
      : settings_(settings),
        out_(indices),
        indices_(indices.begin(), indices.end()),
        corners_at_(indices, vertex_count),
        is_taken_(indices.size() / 3),
        is_outside_(vertex_count, 1) {}

  std::vector<MeshletSize> GrowAll() {
    for (std::uint32_t seed = 0; seed < is_taken_.size(); ++seed) {
      if (is_taken_[seed] != 0) continue;
      if (!Fits(NewVertices(seed))) Close();
      std::size_t next = members_.size();
      Take(seed);
      while (next < members_.size()) TakeAround(members_[next++]);
    }
    Close();
    assert(written_ == out_.size());
    return std::move(sizes_);
  }

 private:
  std::size_t NewVertices(std::size_t triangle) const {
    const std::uint32_t* corners = &indices_[3 * triangle];
    return std::size_t{is_outside_[corners[0]]} + is_outside_[corners[1]] + is_outside_[corners[2]];
  }

  bool Fits(std::size_t new_vertices) const {
    return members_.size() + new_vertices <= settings_.vertices &&
           written_ - meshlet_start_ < 3 * settings_.triangles;
  }

  void Take(std::size_t triangle) {
    is_taken_[triangle] = 1;
    for (const std::uint32_t vertex : std::span(&indices_[3 * triangle], 3)) {
      out_[written_++] = vertex;
      if (std::exchange(is_outside_[vertex], std::uint8_t{0}) != 0) members_.push_back(vertex);
    }
  }

  /// Triangles that share an edge with the meshlet go first, because the index codec favours that order.
  void TakeAround(std::uint32_t vertex) {
    for (std::size_t round = 0, left = 1; round < 3 && left > 0; ++round) {
      left = 0;
      for (const std::uint32_t corner : corners_at_.Of(vertex)) {
        if (is_taken_[corner / 3] != 0) continue;
        const std::size_t new_vertices = NewVertices(corner / 3);
        if (!Fits(new_vertices)) continue;
        if (new_vertices <= 1 || round == 2) {
          Take(corner / 3);
        } else {
          ++left;
        }
      }
    }
  }

  void Close() {
    sizes_.push_back(
        {static_cast<std::uint32_t>(written_ - meshlet_start_), static_cast<std::uint32_t>(members_.size())});
    for (const std::uint32_t vertex : members_) is_outside_[vertex] = 1;
    members_.clear();
    meshlet_start_ = written_;
  }

  const MeshletSettings& settings_;
  std::span<std::uint32_t> out_;
  std::vector<std::uint32_t> indices_;
  Groups corners_at_;
  std::vector<std::uint8_t> is_taken_;    ///< For each triangle.
  std::vector<std::uint8_t> is_outside_;  ///< For each vertex: 1 if the open meshlet does not have it.
  std::vector<std::uint32_t> members_;    ///< The open meshlet's vertices, in the order that it took them.
  std::size_t written_ = 0;
  std::size_t meshlet_start_ = 0;
  std::vector<MeshletSize> sizes_;
};

}  // namespace

std::vector<MeshletSize> GrowMeshlets(std::span<std::uint32_t> indices, std::size_t vertex_count,
                                      const MeshletSettings& settings) {
  return MeshletGrower(indices, vertex_count, settings).GrowAll();
}

}  // namespace galley::mesh
