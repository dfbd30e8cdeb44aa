// Collision shapes.
#include "c_api/convert.h"
#include "galley/collision_view.h"

using namespace galley;
using namespace galley::c_api;

static_assert(AreNumberedAlike(ShapeType::kMesh, GALLEY_SHAPE_MESH));

namespace {

/// Returns the records as an array of their numbers, or null if there are none.
template <typename Number, typename Record>
const Number* ToNumbers(std::span<const Record> records) {
  static_assert(alignof(Record) == alignof(Number));
  return records.empty() ? nullptr : reinterpret_cast<const Number*>(records.data());
}

}  // namespace

galley_status galley_collision_open(const galley_data* data, galley_collision* collision) {
  return Opened(CollisionView::Open(FromC(*data).Head()), collision, [&](const CollisionView& view) {
    *collision = {std::bit_cast<galley_bounds>(view.GetBounds()), view.ShapeCount(), view.SurfaceCount()};
  });
}

galley_status galley_collision_shape(const galley_collision* collision, uint32_t index, galley_shape* shape) {
  if (index >= collision->shape_count) return NoSuch("shape", index, collision->shape_count);
  const CollisionShape found = LoadView<CollisionView>(collision->inner.words).Shape(index);
  *shape = {.type = static_cast<galley_shape_type>(found.type),
            .name = ToC(found.name),
            .part = ToC(found.part),
            .is_trigger = found.is_trigger,
            .surface = found.surface,
            .bounds = std::bit_cast<galley_bounds>(found.bounds),
            .radius = found.radius,
            .half_height = found.half_height,
            .vertex_count = static_cast<uint32_t>(found.vertices.size()),
            .triangle_count = static_cast<uint32_t>(found.indices.size() / 3),
            .plane_count = static_cast<uint32_t>(found.planes.size()),
            .vertices = ToNumbers<float>(found.vertices),
            .indices = ToNumbers<uint32_t>(found.indices),
            .planes = ToNumbers<float>(found.planes),
            .triangle_surfaces = ToNumbers<uint16_t>(found.triangle_surfaces)};
  CopyBits(found.center, shape->center);
  CopyBits(found.rotation, shape->rotation);
  CopyBits(found.half_extents, shape->half_extents);
  return GALLEY_OK;
}

galley_status galley_collision_surface(const galley_collision* collision, uint32_t index, galley_text* name) {
  if (index >= collision->surface_count) return NoSuch("surface", index, collision->surface_count);
  *name = ToC(LoadView<CollisionView>(collision->inner.words).SurfaceName(index));
  return GALLEY_OK;
}
