#include "kinds/mesh/simplify/simplifier.h"

#include <atomic>
#include <cassert>
#include <numeric>

#include "formats/mesh/mesh_layout.h"

namespace galley::mesh {
namespace {

/// A vertex of a coarser level takes each attribute from one of three vertices of the full mesh.
enum Donor : std::uint8_t { kShadingDonor, kPaintDonor, kPlaceDonor };

Donor DonorOf(VertexSemantic semantic) {
  using enum VertexSemantic;
  if (semantic == kNormal || semantic == kTangent) return kShadingDonor;
  return semantic == kUv0 || semantic == kUv1 || semantic == kColor ? kPaintDonor : kPlaceDonor;
}

}  // namespace

float ErrorAsFloat(double error) {
  const auto rounded = static_cast<float>(error);
  return rounded < error ? std::nextafter(rounded, std::numeric_limits<float>::max()) : rounded;
}

Simplifier::Simplifier(std::span<const PackedSurface> surfaces, const CanonicalMesh& mesh,
                       const VertexLayout& layout, bool locks_borders, const Threads& threads)
    : surfaces_(surfaces),
      layout_(layout),
      threads_(threads),
      mesh_(surfaces, mesh, layout, threads),
      live_(mesh_.triangles.size()) {
  std::iota(live_.begin(), live_.end(), 0U);
  threads.Both([&] { reducer_.emplace(mesh_, locks_borders, threads); }, [&] { gauge_.emplace(mesh_); });
}

std::size_t Simplifier::Reduce(std::size_t triangles, double error) {
  reducer_->Reduce(triangles, static_cast<float>(std::min(error * mesh_.scale, 1e30)));
  std::erase_if(live_, [&](std::uint32_t triangle) { return !mesh_.triangles[triangle].IsLive(); });
  return live_.size();
}

double Simplifier::LeastError() const {
  return std::max<double>(error_, reducer_->Cost()) / mesh_.scale;
}

PackedSurface Simplifier::Extract(std::size_t index) const {
  const PackedSurface& full = surfaces_[index];
  const std::uint32_t base = mesh_.first_vertices[index];
  const std::span<const std::uint32_t> triangles(
      std::ranges::lower_bound(live_, mesh_.first_triangles[index]),
      std::ranges::lower_bound(live_, mesh_.first_triangles[index + 1]));
  PackedSurface surface{.source = full.source, .indices = std::vector<std::uint32_t>(3 * triangles.size())};
  threads_.ForItems(triangles.size(), [&](std::size_t i) {
    for (std::size_t k = 0; k < 3; ++k)
      surface.indices[3 * i + k] = mesh_.triangles[triangles[i]].vertices[k] - base;
  });
  const std::vector<std::uint32_t> used = NumberByFirstUse(surface.indices, full.positions.size());
  std::vector<std::uint32_t> point_of(used.size());
  for (std::size_t i = 0; i < surface.indices.size(); ++i)
    point_of[surface.indices[i]] = mesh_.triangles[triangles[i / 3]].points[i % 3];

  const std::size_t stride = layout_.whole_size;
  surface.vertices.resize(used.size() * stride);
  surface.positions.resize(used.size());
  std::atomic<bool> has_moved = false;
  threads_.ForItems(used.size(), [&](std::size_t i) {
    const std::uint32_t vertex = base + used[i];
    const bool is_at_home = std::ranges::binary_search(mesh_.vertices_at.Of(point_of[i]), vertex);
    const std::array donors = {vertex, mesh_.paints[vertex],
                               is_at_home ? vertex : mesh_.VertexAt(point_of[i], index)};
    assert(donors[kPlaceDonor] != kNoIndex);
    const auto bytes_of = [&](Donor donor) { return &full.vertices[(donors[donor] - base) * stride]; };
    surface.positions[i] = full.positions[donors[kPlaceDonor] - base];
    std::memcpy(&surface.vertices[i * stride], bytes_of(kPlaceDonor), stride);
    if (is_at_home) return;
    has_moved.store(true, std::memory_order_relaxed);
    for (const LaidOutAttribute& attribute : layout_.attributes) {
      std::memcpy(&surface.vertices[i * stride + attribute.place],
                  bytes_of(DonorOf(attribute.stored.semantic)) + attribute.place,
                  mesh_layout::SizeOf(attribute.stored.format));
    }
  });
  if (has_moved) {
    WeldVertices(surface, layout_, threads_);
    KeepUsed(surface, layout_, threads_);
  }
  return surface;
}

Level Simplifier::Present() {
  Level level{std::vector<PackedSurface>(surfaces_.size())};
  threads_.Both(
      [&] {
        // The cost also stands for what changed in the attributes, which no distance shows.
        if (!live_.empty())
          error_ = gauge_->Measure(live_, std::max<double>(error_, reducer_->Cost()), threads_);
      },
      [&] { threads_.ForEach(surfaces_.size(), [&](std::size_t i) { level.surfaces[i] = Extract(i); }); });
  std::erase_if(level.surfaces, [](const PackedSurface& surface) { return surface.indices.empty(); });
  level.error = ErrorAsFloat(error_ / mesh_.scale);
  return level;
}

}  // namespace galley::mesh
