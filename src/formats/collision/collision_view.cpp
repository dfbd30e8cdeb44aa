#include "galley/collision_view.h"

#include <algorithm>
#include <cmath>

#include "formats/collision/collision_layout.h"
#include "formats/table_budget.h"

namespace galley {
namespace {

/// The table must fit in the file, and both must be aligned.
template <Plain Record>
std::span<const Record> ShapeRecords(ByteSpan file, RecordTable<Record> table) {
  return ByteReader(table.In(file)).template TakeTable<Record>(table.count);
}

bool AreFiniteNumbers(std::span<const float> numbers) {
  return std::ranges::all_of(numbers, [](float number) { return std::isfinite(number); });
}

bool IsFiniteBox(const Bounds& bounds) {
  return AreFiniteNumbers(bounds.min) && AreFiniteNumbers(bounds.max);
}

/// A physics engine takes these with no check of its own.
bool HasValidSizes(const collision_layout::Shape& shape) {
  const auto [x, y, z, w] = shape.rotation;
  const std::array sizes = {shape.half_extents[0], shape.half_extents[1], shape.half_extents[2], shape.radius,
                            shape.half_height};
  return IsFiniteBox(shape.bounds) && AreFiniteNumbers(shape.center) && AreFiniteNumbers(sizes) &&
         std::ranges::min(sizes) >= 0 && std::abs(x * x + y * y + z * z + w * w - 1) < 1e-4F;
}

/// Each type has the tables that `CollisionShape` promises, and no others.
bool HasTablesOfItsType(const collision_layout::Shape& shape) {
  const std::uint32_t triangles = shape.indices.count / 3;
  if (shape.indices.count % 3 != 0) return false;
  switch (shape.type) {
    case ShapeType::kBox:
    case ShapeType::kSphere:
    case ShapeType::kCapsule:
      return (shape.vertices.count | triangles | shape.planes.count | shape.triangle_surfaces.count) == 0;
    case ShapeType::kHull:
      return std::min({shape.vertices.count, triangles, shape.planes.count}) >= 4 &&
             shape.triangle_surfaces.count == 0;
    case ShapeType::kMesh:
      return triangles > 0 && shape.planes.count == 0 && shape.triangle_surfaces.count == triangles;
  }
  return false;
}

bool IsValidShape(ByteSpan file, const collision_layout::Shape& shape, std::uint32_t surface_count,
                  TableBudget& budget) {
  const auto all_are = [&](auto table, const auto& test) {
    return table.offset % 4 == 0 && budget.Spend(table) && table.AllAre(file, test);
  };
  const auto is_finite = [](const HullPlane& plane) {
    return AreFiniteNumbers(plane.normal) && std::isfinite(plane.distance);
  };
  return shape.is_trigger <= 1 && shape.surface < surface_count && shape.name.FitsIn(file) &&
         HasValidSizes(shape) && HasTablesOfItsType(shape) && all_are(shape.vertices, AreFiniteNumbers) &&
         all_are(shape.indices, [&](std::uint32_t index) { return index < shape.vertices.count; }) &&
         all_are(shape.planes, is_finite) &&
         all_are(shape.triangle_surfaces, [&](std::uint16_t surface) { return surface < surface_count; });
}

}  // namespace

Result<CollisionView> CollisionView::Open(ByteSpan bytes) {
  GALLEY_ASSIGN(const auto header, ReadFileHeader<collision_layout::Header>(bytes, "collision"));
  if (reinterpret_cast<std::uintptr_t>(bytes.data()) % 4 != 0)
    return Invalid("the collision does not start at a multiple of 4 bytes", "copy it to aligned memory");
  TableBudget budget(bytes);
  const auto is_valid = [&](const collision_layout::Shape& shape) {
    return IsValidShape(bytes, shape, header.surface_names.count, budget);
  };
  if (!header.space.IsValid() || !IsFiniteBox(header.bounds) ||
      !header.surface_names.AllAre(bytes, [&](ByteTable name) { return name.FitsIn(bytes); }) ||
      !header.shapes.AllAre(bytes, is_valid))
    return DamagedFile("collision");
  return CollisionView(bytes);
}

Space CollisionView::GetSpace() const {
  return LoadAt<collision_layout::Header>(bytes_, 0).space;
}

Bounds CollisionView::GetBounds() const {
  return LoadAt<collision_layout::Header>(bytes_, 0).bounds;
}

std::uint32_t CollisionView::ShapeCount() const {
  return LoadAt<collision_layout::Header>(bytes_, 0).shapes.count;
}

CollisionShape CollisionView::Shape(std::uint32_t index) const {
  const collision_layout::Shape shape = LoadAt<collision_layout::Header>(bytes_, 0).shapes.At(bytes_, index);
  return {.type = shape.type,
          .name = AsText(shape.name.In(bytes_)),
          .part = shape.part == collision_layout::kNoPart ? std::nullopt : std::optional(shape.part),
          .is_trigger = shape.is_trigger != 0,
          .surface = shape.surface,
          .bounds = shape.bounds,
          .center = shape.center,
          .rotation = shape.rotation,
          .half_extents = shape.half_extents,
          .radius = shape.radius,
          .half_height = shape.half_height,
          .vertices = ShapeRecords(bytes_, shape.vertices),
          .indices = ShapeRecords(bytes_, shape.indices),
          .planes = ShapeRecords(bytes_, shape.planes),
          .triangle_surfaces = ShapeRecords(bytes_, shape.triangle_surfaces)};
}

std::uint32_t CollisionView::SurfaceCount() const {
  return LoadAt<collision_layout::Header>(bytes_, 0).surface_names.count;
}

std::string_view CollisionView::SurfaceName(std::uint32_t index) const {
  return AsText(LoadAt<collision_layout::Header>(bytes_, 0).surface_names.At(bytes_, index).In(bytes_));
}

}  // namespace galley
