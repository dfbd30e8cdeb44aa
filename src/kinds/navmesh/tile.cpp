#include "kinds/navmesh/tile.h"

#include <DetourAlloc.h>
#include <DetourNavMeshBuilder.h>
#include <Recast.h>
#include <fmt/core.h>

#include <memory>

#include "base/try.h"
#include "geometry/triangles.h"

namespace galley::bake {
namespace {

constexpr int kMostPolygonCorners = 6;
constexpr float kEdgeErrorCells = 1.3F;
constexpr float kHeightSampleCells = 6;
constexpr int kMergedRegionCells = 400;
constexpr unsigned short kWalkFlag = 1;

template <typename T>
using Owned = std::unique_ptr<T, void (*)(T*)>;

/// A setting that is a whole number of cells stays one, though floats are inexact.
int CellsOver(float metres, float cell) {
  return static_cast<int>(std::ceil(metres / cell - 1e-3F));
}

int CellsUnder(float metres, float cell) {
  return static_cast<int>(std::floor(metres / cell + 1e-3F));
}

Error TileFailure(const NavTileJob& job, std::string_view step) {
  const float size = job.settings.TileSize();
  return Invalid(
      fmt::format("Recast cannot {} in the tile at x = {:g}, z = {:g}", step,
                  static_cast<float>(job.place[0]) * size, static_cast<float>(job.place[1]) * size),
      "lower tile_size or raise cell_size under [navmesh]");
}

Status Rasterize(const NavTileJob& job, rcContext& context, rcHeightfield& field) {
  const NavSettings& settings = job.settings;
  Box heights;
  for (const Float3& corner : job.corners) heights.Include(corner);
  Box box = ReachOfTile(settings, job.place);
  box.min[1] = (std::floor(heights.min[1] / settings.cell_height) - 1) * settings.cell_height;
  box.max[1] = heights.max[1] + settings.cell_height;
  if (const float most = RC_SPAN_MAX_HEIGHT * settings.cell_height; box.max[1] - box.min[1] > most)
    return Invalid(
        fmt::format("the geometry in one tile is {:.0f} m tall, and cells of this height reach {:.0f} m",
                    box.max[1] - box.min[1], most),
        "raise cell_height under [navmesh], or set navigation = false on a sky dome");

  std::vector<unsigned char> areas(job.corners.size() / 3);
  for (std::size_t i = 0; i < areas.size(); ++i) {
    const Vector normal = Normalized(
        NormalOf({Widen(job.corners[3 * i]), Widen(job.corners[3 * i + 1]), Widen(job.corners[3 * i + 2])}));
    areas[i] = normal.y + 1e-6 >= settings.least_rise ? RC_WALKABLE_AREA : RC_NULL_AREA;
  }
  const int side = settings.tile_cells + 2 * settings.BorderCells();
  if (rcCreateHeightfield(&context, field, side, side, box.min.data(), box.max.data(), settings.cell_size,
                          settings.cell_height) &&
      rcRasterizeTriangles(&context, job.corners.front().data(), areas.data(), static_cast<int>(areas.size()),
                           field, CellsUnder(settings.max_step, settings.cell_height)))
    return {};
  return TileFailure(job, "rasterise the triangles");
}

Status FindRegions(const NavTileJob& job, rcContext& context, rcCompactHeightfield& open) {
  const NavSettings& settings = job.settings;
  const int height = std::max(CellsOver(settings.agent_height, settings.cell_height), 3);
  const int step = CellsUnder(settings.max_step, settings.cell_height);
  const Owned<rcHeightfield> field(rcAllocHeightfield(), rcFreeHeightField);
  GALLEY_TRY(Rasterize(job, context, *field));
  rcFilterLowHangingWalkableObstacles(&context, step, *field);
  rcFilterLedgeSpans(&context, height, step, *field);
  rcFilterWalkableLowHeightSpans(&context, height, *field);
  if (rcBuildCompactHeightfield(&context, height, step, *field, open) &&
      rcErodeWalkableArea(&context, CellsOver(settings.agent_radius, settings.cell_size), open) &&
      rcBuildDistanceField(&context, open) &&
      rcBuildRegions(&context, open, settings.BorderCells(),
                     CellsOver(settings.min_area, settings.cell_size * settings.cell_size),
                     kMergedRegionCells))
    return {};
  return TileFailure(job, "divide the ground into regions");
}

Result<Bytes> ToDetour(const NavTileJob& job, const rcPolyMesh& polygons, const rcPolyMeshDetail& detail) {
  const std::vector<unsigned short> flags(static_cast<std::size_t>(polygons.npolys), kWalkFlag);
  const std::vector<unsigned char> areas(flags.size());
  dtNavMeshCreateParams given{};
  given.verts = polygons.verts;
  given.vertCount = polygons.nverts;
  given.polys = polygons.polys;
  given.polyFlags = flags.data();
  given.polyAreas = areas.data();
  given.polyCount = polygons.npolys;
  given.nvp = polygons.nvp;
  given.detailMeshes = detail.meshes;
  given.detailVerts = detail.verts;
  given.detailVertsCount = detail.nverts;
  given.detailTris = detail.tris;
  given.detailTriCount = detail.ntris;
  given.tileX = job.place[0];
  given.tileY = job.place[1];
  std::ranges::copy(polygons.bmin, given.bmin);
  std::ranges::copy(polygons.bmax, given.bmax);
  given.walkableHeight = job.settings.agent_height;
  given.walkableRadius = job.settings.agent_radius;
  given.walkableClimb = job.settings.max_step;
  given.cs = polygons.cs;
  given.ch = polygons.ch;
  given.buildBvTree = true;
  unsigned char* data = nullptr;
  int size = 0;
  if (!dtCreateNavMeshData(&given, &data, &size)) return TileFailure(job, "hold so many vertices");
  const std::unique_ptr<void, void (*)(void*)> owner(data, dtFree);
  return Bytes(data, data + size);
}

}  // namespace

int NavSettings::BorderCells() const {
  return CellsOver(agent_radius, cell_size) + 3;
}

Box ReachOfTile(const NavSettings& settings, std::array<std::int32_t, 2> place) {
  const auto at = [&](std::int32_t tile, int cells) {
    return static_cast<float>((static_cast<double>(tile) * settings.tile_cells + cells) * settings.cell_size);
  };
  const int border = settings.BorderCells();
  constexpr float kAnyHeight = 1e8F;
  return {{at(place[0], -border), -kAnyHeight, at(place[1], -border)},
          {at(place[0] + 1, border), kAnyHeight, at(place[1] + 1, border)}};
}

Result<Bytes> BuildNavTile(const NavTileJob& job) {
  if (job.corners.empty()) return Bytes();
  rcContext context(false);
  const Owned<rcCompactHeightfield> open(rcAllocCompactHeightfield(), rcFreeCompactHeightfield);
  GALLEY_TRY(FindRegions(job, context, *open));
  const Owned<rcContourSet> outlines(rcAllocContourSet(), rcFreeContourSet);
  if (!rcBuildContours(&context, *open, kEdgeErrorCells, job.settings.tile_cells, *outlines))
    return TileFailure(job, "outline the regions");
  if (outlines->nconts == 0) return Bytes();
  const Owned<rcPolyMesh> polygons(rcAllocPolyMesh(), rcFreePolyMesh);
  const Owned<rcPolyMeshDetail> detail(rcAllocPolyMeshDetail(), rcFreePolyMeshDetail);
  if (!rcBuildPolyMesh(&context, *outlines, kMostPolygonCorners, *polygons) ||
      !rcBuildPolyMeshDetail(&context, *polygons, *open, kHeightSampleCells * job.settings.cell_size,
                             job.settings.cell_height, *detail))
    return TileFailure(job, "make polygons");
  return polygons->npolys == 0 ? Bytes() : ToDetour(job, *polygons, *detail);
}

}  // namespace galley::bake
