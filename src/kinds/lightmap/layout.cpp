#include "kinds/lightmap/layout.h"

#include <fmt/core.h>

#include "base/try.h"
#include "geometry/shelves.h"
#include "geometry/triangles.h"
#include "geometry/trs.h"
#include "kinds/lightmap/albedo.h"
#include "kinds/mesh/cook/normals.h"
#include "kinds/mesh/unwrap/lightmap_uvs.h"

namespace galley::bake {
namespace {

constexpr std::uint64_t kTracedTexelSize = 8;
/// 256 MB once encoded.
constexpr std::uint64_t kMostTexels = std::uint64_t{1} << 28U;
constexpr std::uint32_t kMostPages = 256;

struct MeshNeeds {
  std::uint32_t least_side = 0;
  double area = 0;
  double uv_area = 0;
  Vector shadows;  ///< Its area as seen along each axis.

  /// The side that gives a texel to each square metre.
  double SideFor(const Affine& transform) const {
    const Affine growth = transform.ForNormals();
    const double stretch = Dot(shadows, {Length(growth.x), Length(growth.y), Length(growth.z)}) /
                           (shadows.x + shadows.y + shadows.z);
    return area > 0 && uv_area > 0 ? std::sqrt(area * stretch / uv_area) : 0;
  }
};

void AppendSurface(mesh::Surface& surface, TracedMesh& traced) {
  mesh::CompleteNormals(surface);
  for (const std::uint32_t index : surface.indices)
    traced.indices.push_back(index + static_cast<std::uint32_t>(traced.positions.size()));
  traced.positions.insert(traced.positions.end(), surface.positions.begin(), surface.positions.end());
  traced.normals.insert(traced.normals.end(), surface.normals.begin(), surface.normals.end());
  traced.uvs.insert(traced.uvs.end(), surface.uvs[1].begin(), surface.uvs[1].end());
}

MeshNeeds MeasureNeeds(const TracedMesh& mesh) {
  MeshNeeds needs;
  for (std::size_t i = 0; i < mesh.indices.size(); i += 3) {
    const auto uv = [&](std::size_t corner) {
      return Vector{mesh.uvs[mesh.indices[i + corner]][0], mesh.uvs[mesh.indices[i + corner]][1]};
    };
    const Vector normal = NormalOf(TriangleAt(mesh.positions, mesh.indices, i / 3));
    needs.area += Length(normal);
    needs.uv_area += Length(NormalOf({uv(0), uv(1), uv(2)}));
    needs.shadows = needs.shadows + Vector{std::abs(normal.x), std::abs(normal.y), std::abs(normal.z)};
  }
  return needs;
}

/// Squares are whole blocks, so that encoding does not mix two instances.
std::uint32_t InWholeBlocks(double texels, std::uint32_t block_side) {
  return block_side * static_cast<std::uint32_t>(std::ceil(texels / block_side));
}

/// On one page that is as small as may be, or else on as many full ones as it takes.
void PlaceSquares(TraceJob& job, std::uint32_t most_side, std::uint32_t block_side) {
  std::vector<TracedInstance*> lit;
  double texels = 0;
  for (TracedInstance& instance : job.instances) {
    if (instance.side > 0) lit.push_back(&instance);
    texels += 1.0 * instance.side * instance.side;
  }
  std::ranges::stable_sort(lit, std::greater(), &TracedInstance::side);
  std::vector<std::array<std::uint32_t, 2>> sizes(lit.size());
  std::ranges::transform(lit, sizes.begin(), [](const TracedInstance* each) {
    return std::array{each->side, each->side};
  });
  std::vector<ShelfPlace> places;
  for (double side = std::max(std::sqrt(texels), 4.0);
       places.empty() || (places.back().page > 0 && job.page_side < most_side); side *= 1.04) {
    job.page_side = InWholeBlocks(std::min<double>(side, most_side), block_side);
    places = PackShelves(sizes, job.page_side);
    if (lit.empty()) break;
  }
  job.page_count = places.empty() ? 1 : places.back().page + 1;
  for (std::size_t i = 0; i < lit.size(); ++i)
    std::tie(lit[i]->page, lit[i]->x, lit[i]->y) = std::tie(places[i].page, places[i].x, places[i].y);
}

}  // namespace

Result<TraceJob> LayOutLightmap(Scene& scene, const LightmapKeys& keys, std::uint32_t block_side,
                                CookContext& context) {
  TraceJob job{.meshes = std::vector<TracedMesh>(scene.meshes.size()), .lights = scene.lights};
  std::vector<std::vector<TracedSurface>> albedos = FindAlbedos(scene, context);
  std::vector<std::uint8_t> is_lit(scene.meshes.size());
  for (const Instance& instance : scene.instances)
    is_lit[instance.mesh] |= instance.lightmap_scale > 0 ? 1 : 0;
  std::vector<MeshNeeds> needs(scene.meshes.size());
  context.ParallelFor(needs.size(), [&](std::size_t i) {
    mesh::CanonicalMesh& mesh = scene.meshes[i].canonical;
    if (is_lit[i] != 0) mesh::EnsureLightmapUvs(mesh);
    const std::uint32_t least_side = is_lit[i] != 0 ? mesh::LeastLightmapSide(mesh) : 0;
    for (mesh::Surface& surface : mesh.surfaces) AppendSurface(surface, job.meshes[i]);
    job.meshes[i].surfaces = std::move(albedos[i]);
    if (is_lit[i] == 0) return job.meshes[i].uvs.clear();
    needs[i] = MeasureNeeds(job.meshes[i]);
    needs[i].least_side = least_side;
  });
  if (context.IsCancelled()) return Cancelled();

  const std::uint32_t most_side = static_cast<std::uint32_t>(keys.page_size) / block_side * block_side;
  for (const Instance& instance : scene.instances) {
    const MeshNeeds& need = needs[instance.mesh];
    const double wanted = need.SideFor(instance.to_level) * keys.texels_per_metre * instance.lightmap_scale;
    const double side = instance.lightmap_scale > 0 ? std::max<double>(wanted, need.least_side) : 0;
    if (side > most_side) {
      context.Warn(need.least_side > most_side
                       ? "a mesh has too many charts for one page, so its light will bleed between them"
                       : "a mesh is too large for one page, and gets fewer texels than asked",
                   "raise page_size under [lightmap], or divide the mesh");
    }
    job.instances.push_back({.to_level = ToRows(instance.to_level),
                             .mesh = static_cast<std::uint32_t>(instance.mesh),
                             .seed = static_cast<std::uint32_t>(Hash::Of(instance.id.bytes).Short()),
                             .side = InWholeBlocks(std::min<double>(side, most_side), block_side),
                             .casts_shadow = static_cast<std::uint16_t>(instance.flags.casts_shadow),
                             .is_visible = static_cast<std::uint16_t>(instance.flags.is_visible)});
  }
  PlaceSquares(job, most_side, block_side);
  const std::uint64_t texels = std::uint64_t{job.page_count} * job.page_side * job.page_side;
  if (job.page_count > kMostPages || texels > kMostTexels)
    return Unsupported(
        fmt::format("it would take {} pages of {} texels a side", job.page_count, job.page_side),
        "lower texels_per_metre under [lightmap], or set lightmap_scale = 0 on small props");
  GALLEY_TRY(context.CheckLimit(Limit::kMemoryBytes, texels * kTracedTexelSize));
  return job;
}

}  // namespace galley::bake
