#include "kinds/mesh/simplify/pieces.h"

#include "base/disjoint_sets.h"
#include "kinds/mesh/simplify/pricing.h"

namespace galley::mesh {
namespace {

/// Dropping a piece costs at least this share of the side of a square of its area.
constexpr double kPieceWeight = 0.5;

}  // namespace

Pieces::Pieces(WorkingMesh& mesh) : mesh_(mesh) {
  DisjointSets sets(mesh.points.size());
  for (const WorkingTriangle& triangle : mesh.triangles) {
    if (!triangle.IsLive()) continue;
    sets.Join(triangle.points[0], triangle.points[1]);
    sets.Join(triangle.points[0], triangle.points[2]);
  }
  std::vector<std::uint32_t> of_point(mesh.points.size());
  std::uint32_t count = 0;
  for (std::uint32_t point = 0; point < of_point.size(); ++point) {
    const std::uint32_t lowest = sets.Find(point);
    of_point[point] = lowest == point ? count++ : of_point[lowest];
  }
  if (count < 2) return;

  std::vector<double> areas(count);
  piece_of_.reserve(mesh.triangles.size());
  for (const WorkingTriangle& triangle : mesh.triangles) {
    piece_of_.push_back(of_point[triangle.points[1]]);
    if (triangle.IsLive()) areas[piece_of_.back()] += Length(NormalOf(mesh.ShapeOf(triangle))) / 2;
  }
  triangles_of_ = Groups(piece_of_, count);
  burdens_.resize(count);
  is_gone_.resize(count);
  pieces_.reserve(count);
  for (std::uint32_t number = 0; number < count; ++number) {
    const auto size = static_cast<float>(kPieceWeight * std::sqrt(areas[number]));
    pieces_.push_back({number, size, size});
  }
  std::ranges::stable_sort(pieces_, {}, &Piece::size);
}

float Pieces::Gap(std::uint32_t number, float most, std::uint32_t& host) {
  if (!tree_) {
    indices_.clear();
    owners_.clear();
    for (std::size_t i = 0; i < mesh_.triangles.size(); ++i) {
      const WorkingTriangle& triangle = mesh_.triangles[i];
      if (!triangle.IsLive()) continue;
      indices_.insert(indices_.end(), triangle.points.begin(), triangle.points.end());
      owners_.push_back(piece_of_[i]);
    }
    tree_.emplace(mesh_.positions, indices_);
  }
  const auto is_other = [&](std::uint32_t i) { return owners_[i] != number && is_gone_[owners_[i]] == 0; };
  double squared = 0;
  float drift = 0;
  for (const std::uint32_t index : triangles_of_.Of(number)) {
    const WorkingTriangle& triangle = mesh_.triangles[index];
    if (!triangle.IsLive()) continue;
    for (const std::uint32_t point : triangle.points) {
      if (mesh_.points[point].is_locked) return kNever;
      drift = std::max(drift, mesh_.points[point].drift);
    }
    const Triangle shape = mesh_.ShapeOf(triangle);
    for (const Vector& sample : {shape[0], shape[1], shape[2], CentreOf(shape)}) {
      const TriangleTree::Found found = tree_->Nearest(sample, squared, is_other);
      if (!found.triangle) return kNever;
      if (found.squared_distance < squared) continue;
      squared = found.squared_distance;
      host = owners_[*found.triangle];
    }
    if (squared > double{most} * most) break;
  }
  return static_cast<float>(std::sqrt(squared)) + std::max(drift, burdens_[number]);
}

Pieces::Dropped Pieces::Drop(float most, std::size_t enough) {
  Dropped dropped;
  for (Piece& piece : pieces_) {
    if (piece.size > most || dropped.triangles >= enough) break;
    if (piece.cost > most) continue;
    std::uint32_t host = piece.number;
    const float gap = Gap(piece.number, most, host);
    piece.cost = std::max(piece.size, gap);
    if (piece.cost > most) continue;
    for (const std::uint32_t index : triangles_of_.Of(piece.number)) {
      dropped.triangles += mesh_.triangles[index].IsLive() ? 1 : 0;
      mesh_.triangles[index].Remove();
    }
    dropped.cost = std::max(dropped.cost, std::exchange(piece.cost, kNever));
    burdens_[host] = std::max(burdens_[host], gap);
    is_gone_[piece.number] = 1;
  }
  return dropped;
}

}  // namespace galley::mesh
