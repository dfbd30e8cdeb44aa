#include "kinds/mesh/unwrap/lightmap_uvs.h"

#include <meshoptimizer.h>

#include "base/disjoint_sets.h"
#include "geometry/shelves.h"
#include "kinds/mesh/renumber.h"
#include "kinds/mesh/unwrap/charts.h"

namespace galley::mesh {
namespace {

/// Around each chart, in texels. Bilinear filtering reaches half as far.
constexpr std::uint32_t kGutter = 1;

/// 25 texels for each chart, of which the least takes 9.
std::uint32_t SideFor(std::size_t charts) {
  return std::max(16U,
                  4 * static_cast<std::uint32_t>(std::ceil(1.25 * std::sqrt(static_cast<double>(charts)))));
}

bool HasUsableSet(const CanonicalMesh& mesh) {
  constexpr float kRounding = 1e-3F;
  std::vector<Float3> corners;
  double area = 0;
  for (const Surface& surface : mesh.surfaces) {
    if (surface.uvs[1].empty()) return false;
    for (const std::uint32_t index : surface.indices) {
      const auto [u, v] = surface.uvs[1][index];
      if (std::min(u, v) < -kRounding || std::max(u, v) > 1 + kRounding) return false;
      corners.push_back({u, v, 0});
      const auto last = corners.rbegin();
      if (corners.size() % 3 == 0)
        area += std::abs(Cross(Widen(last[1]) - Widen(last[0]), Widen(last[2]) - Widen(last[0])).z) / 2;
    }
  }
  return area > 1e-3 && area < 1.01 && !AnyOverlap(corners);
}

struct PlacedChart {
  std::size_t surface = 0;
  Chart chart;
  ShelfPlace place;
};

/// Places them at the largest scale, in texels a metre, at which they fit one page.
double PlaceCharts(std::vector<PlacedChart>& charts, std::uint32_t side) {
  std::ranges::stable_sort(charts, std::greater(),
                           [](const PlacedChart& each) { return each.chart.size[1]; });
  std::vector<std::array<std::uint32_t, 2>> cells(charts.size());
  const auto pack = [&](double scale) {
    const auto texels = [&](double metres) {
      return std::clamp(static_cast<std::uint32_t>(std::ceil(metres * scale)), 1U, side - 2 * kGutter) +
             2 * kGutter;
    };
    for (std::size_t i = 0; i < cells.size(); ++i)
      cells[i] = {texels(charts[i].chart.size[0]), texels(charts[i].chart.size[1])};
    return PackShelves(cells, side);
  };
  double widest = 0;
  for (const PlacedChart& each : charts) widest = std::max(widest, each.chart.size[0]);
  double fits = 0;
  double step = widest > 0 ? (side - 2 * kGutter) / widest : 0;
  for (int round = 0; round < 20; ++round) fits += pack(fits + (step /= 2)).back().page == 0 ? step : 0;
  const std::vector<ShelfPlace> places = pack(fits);
  for (std::size_t i = 0; i < charts.size(); ++i) charts[i].place = places[i];
  return fits;
}

/// A vertex that several charts share becomes one for each.
struct SplitSurface {
  std::vector<std::uint32_t> sources;
  std::vector<Float2> uvs;
  std::vector<std::pair<const Chart*, std::uint32_t>> latest;  ///< For each old vertex.
};

void Unwrap(CanonicalMesh& mesh) {
  std::vector<PlacedChart> charts;
  std::vector<SplitSurface> splits(mesh.surfaces.size());
  for (std::size_t i = 0; i < mesh.surfaces.size(); ++i) {
    for (Chart& chart : CutIntoCharts(mesh.surfaces[i])) charts.push_back({i, std::move(chart)});
    splits[i].latest.resize(mesh.surfaces[i].positions.size());
  }
  const std::uint32_t side = SideFor(charts.size());
  const double scale = PlaceCharts(charts, side);
  for (const PlacedChart& placed : charts) {
    Surface& surface = mesh.surfaces[placed.surface];
    SplitSurface& split = splits[placed.surface];
    for (std::size_t i = 0; i < 3 * placed.chart.triangles.size(); ++i) {
      std::uint32_t& index = surface.indices[3 * placed.chart.triangles[i / 3] + i % 3];
      if (split.latest[index].first != &placed.chart) {
        split.latest[index] = {&placed.chart, static_cast<std::uint32_t>(split.sources.size())};
        split.sources.push_back(index);
        const auto [u, v] = placed.chart.PlaceOf(surface.positions[index]);
        split.uvs.push_back({static_cast<float>((placed.place.x + kGutter + u * scale) / side),
                             static_cast<float>((placed.place.y + kGutter + v * scale) / side)});
      }
      index = split.latest[index].second;
    }
  }
  for (std::size_t i = 0; i < mesh.surfaces.size(); ++i)
    SplitForCharts(mesh.surfaces[i], splits[i].sources, std::move(splits[i].uvs));
}

}  // namespace

void SplitForCharts(Surface& surface, const std::vector<std::uint32_t>& sources, std::vector<Float2> uvs) {
  GatherVertices(surface, sources);
  surface.uvs[1] = std::move(uvs);
  for (MorphDeltas& morph : surface.morphs) {
    for (auto* deltas : {&morph.positions, &morph.normals, &morph.tangents}) GatherValues(*deltas, sources);
  }
}

std::vector<std::uint32_t> ChartsOfTriangles(const Surface& surface) {
  const std::vector<Float2>& uvs = surface.uvs[1];
  std::vector<std::uint32_t> points(uvs.size());
  DisjointSets sets(meshopt_generateVertexRemap(points.data(), surface.indices.data(), surface.indices.size(),
                                                uvs.data(), uvs.size(), sizeof(Float2)));
  const auto point_at = [&](std::size_t corner) { return points[surface.indices[corner]]; };
  for (std::size_t corner = 0; corner < surface.indices.size(); ++corner)
    sets.Join(point_at(corner), point_at(corner / 3 * 3));
  std::vector<std::uint32_t> charts(surface.indices.size() / 3);
  for (std::size_t i = 0; i < charts.size(); ++i) charts[i] = sets.Find(point_at(3 * i));
  RenumberVertices(charts);
  return charts;
}

LightmapUvSource EnsureLightmapUvs(CanonicalMesh& mesh) {
  if (HasUsableSet(mesh)) return LightmapUvSource::kOwn;
  const bool has_set =
      std::ranges::any_of(mesh.surfaces, [](const Surface& surface) { return !surface.uvs[1].empty(); });
  Unwrap(mesh);
  return has_set ? LightmapUvSource::kReplaced : LightmapUvSource::kUnwrapped;
}

std::uint32_t LeastLightmapSide(const CanonicalMesh& mesh) {
  std::size_t charts = 0;
  for (const Surface& surface : mesh.surfaces) charts += std::ranges::max(ChartsOfTriangles(surface)) + 1;
  return SideFor(charts);
}

}  // namespace galley::mesh
