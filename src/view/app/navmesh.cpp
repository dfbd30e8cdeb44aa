#include "view/app/navmesh.h"

#include <DetourNavMesh.h>

#include <memory>

#include "view/gpu/failure.h"

namespace galley::view {
namespace {

void AddPolygon(const dtMeshTile& tile, int index, const std::function<void(const float*)>& add) {
  const dtPoly& polygon = tile.polys[index];
  const dtPolyDetail& detail = tile.detailMeshes[index];
  // A triangle is three corners and a byte of flags. A corner is the polygon's, or one that only the detail
  // has.
  for (unsigned i = 0; i < 3U * detail.triCount; ++i) {
    const unsigned corner = tile.detailTris[4 * (detail.triBase + i / 3) + i % 3];
    add(corner < polygon.vertCount ? &tile.verts[3 * polygon.verts[corner]]
                                   : &tile.detailVerts[3 * (detail.vertBase + corner - polygon.vertCount)]);
  }
}

}  // namespace

std::vector<OverlayVertex> NavMeshTriangles(const NavMeshView& navmesh, const glm::mat4& from_engine) {
  std::vector<OverlayVertex> vertices;
  for (std::uint32_t index = 0; index < navmesh.TileCount(); ++index) {
    Bytes data(navmesh.Tile(index).begin(), navmesh.Tile(index).end());
    const std::unique_ptr<dtNavMesh, decltype(&dtFreeNavMesh)> alone(dtAllocNavMesh(), dtFreeNavMesh);
    if (!alone || dtStatusFailed(alone->init(data.data(), static_cast<int>(data.size()), 0)))
      throw Failure({ErrorCode::kInvalid, "Detour refuses a tile of the navmesh", "cook it again"});
    const dtMeshTile& tile = *std::as_const(*alone).getTile(0);
    for (int polygon = 0; polygon < tile.header->detailMeshCount; ++polygon) {
      const auto green = static_cast<std::uint8_t>(70 + (static_cast<unsigned>(polygon) + index) * 47 % 110);
      AddPolygon(tile, polygon, [&](const float* corner) {
        const Point point = navmesh.FromDetour({corner[0], corner[1], corner[2]});
        vertices.push_back({from_engine * glm::vec4(point[0], point[1], point[2], 1), {0, green, 255, 140}});
      });
    }
  }
  return vertices;
}

}  // namespace galley::view
