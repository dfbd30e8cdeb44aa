// What the lightmap's cook asks of galley-worker. The answer is each page's texels in turn, as four halves
// each.
#pragma once

#include "base/serial.h"
#include "galley/job.h"
#include "galley/level_view.h"
#include "geometry/vectors.h"

namespace galley::bake {

struct TracedSurface {
  std::array<std::uint8_t, 3> albedo{};  ///< Linear.
  std::uint8_t is_double_sided = 0;
};

struct TracedMesh {
  std::vector<Float3> positions;
  std::vector<Float3> normals;
  std::vector<Float2> uvs;  ///< A mesh that only casts shadows has no UVs.
  std::vector<std::uint32_t> indices;
  std::vector<TracedSurface> surfaces;  ///< There is one surface for each triangle.
};

struct TracedInstance {
  Matrix3x4 to_level{};
  std::uint32_t mesh = 0;
  std::uint32_t seed = 0;
  std::uint32_t page = 0;
  std::uint32_t x = 0;
  std::uint32_t y = 0;
  std::uint32_t side = 0;          ///< The side of the instance's square of texels, or zero if it has none.
  std::uint16_t casts_shadow = 1;  ///< If this is zero, every ray passes through the instance.
  std::uint16_t is_visible = 1;  ///< If this is zero, the instance reflects none of the light that it stops.
};
static_assert(sizeof(TracedInstance) == 76);

struct TraceJob {
  std::vector<TracedMesh> meshes;
  std::vector<TracedInstance> instances;
  std::vector<LevelLight> lights;
  std::uint32_t page_side = 0;
  std::uint32_t page_count = 0;
  std::uint32_t samples = 0;
  std::uint32_t bounces = 0;
};

void Fields(auto& visit, Is<TracedMesh> auto& mesh) {
  visit(mesh.positions, mesh.normals, mesh.uvs, mesh.indices, mesh.surfaces);
}

void Fields(auto& visit, Is<TraceJob> auto& job) {
  visit(job.meshes, job.instances, job.lights, job.page_side, job.page_count, job.samples, job.bounces);
}

/// Answers a packed TraceJob. Its version is that of the cooker.
inline constexpr WorkerTask kTraceTask{"lightmap", 5};

}  // namespace galley::bake
