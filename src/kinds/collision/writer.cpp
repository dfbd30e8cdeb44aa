#include "kinds/collision/writer.h"

#include "formats/collision/collision_layout.h"
#include "geometry/engine_space.h"
#include "geometry/trs.h"

namespace galley::collision {
namespace {

constexpr std::size_t kMostSurfaces = 65535;

/// A box takes the engine's axes for its own too, so that one which is not turned has no rotation. A capsule
/// keeps its own Y. Triangles still face outward by the right-hand rule.
void MoveShapeTo(const Space& space, Shape& shape) {
  const Affine axes = ToSpace(space);
  for (Float3& position : shape.mesh.positions) position = Narrow(axes.Point(Widen(position)));
  if (axes.Mirrors()) shape.mesh.Reverse();
  if (shape.type == ShapeType::kCapsule) {
    shape.frame = axes * shape.frame;
    shape.frame.z = Cross(shape.frame.x, shape.frame.y);
    return;
  }
  shape.frame = axes * shape.frame * FromSpace(space);
  const Vector half = axes.Direction(shape.half_extents);
  shape.half_extents = {std::abs(half.x), std::abs(half.y), std::abs(half.z)};
}

Box BoundsOfShape(const Shape& shape) {
  Box box;
  for (const Float3& position : shape.mesh.positions) box.Include(position);
  if (!box.IsEmpty()) return box;
  const auto reach = [](Vector axis, double half) {
    return Vector{std::abs(axis.x), std::abs(axis.y), std::abs(axis.z)} * half;
  };
  const Vector half = reach(shape.frame.x, shape.half_extents.x) +
                      reach(shape.frame.y, shape.half_extents.y + shape.half_height) +
                      reach(shape.frame.z, shape.half_extents.z) + Vector{1, 1, 1} * shape.radius;
  return {Narrow(shape.frame.origin - half), Narrow(shape.frame.origin + half)};
}

collision_layout::Shape AppendShape(ByteWriter& file, Shape shape, const Space& space) {
  MoveShapeTo(space, shape);
  const std::vector<HullPlane> planes =
      shape.type == ShapeType::kHull ? PlanesOf(shape.mesh) : std::vector<HullPlane>();
  if (ReversesTriangles(space)) shape.mesh.Reverse();
  std::vector<std::uint16_t> surfaces(shape.mesh.surfaces.size());
  std::ranges::transform(shape.mesh.surfaces, surfaces.begin(),
                         [](std::uint32_t surface) { return static_cast<std::uint16_t>(surface); });
  const Box box = BoundsOfShape(shape);
  const JointTransform place = Decompose(shape.frame);
  return {.type = shape.type,
          .is_trigger = static_cast<std::uint8_t>(shape.is_trigger),
          .surface = static_cast<std::uint16_t>(shape.surface),
          .part = shape.part.value_or(collision_layout::kNoPart),
          .name = AppendText(file, shape.name),
          .bounds = {box.min, box.max},
          .center = place.translation,
          .rotation = place.rotation,
          .half_extents = Narrow(shape.half_extents),
          .radius = static_cast<float>(shape.radius),
          .half_height = static_cast<float>(shape.half_height),
          .vertices = AppendTable(file, shape.mesh.positions),
          .indices = AppendTable(file, shape.mesh.indices),
          .planes = AppendTable(file, planes),
          .triangle_surfaces = AppendTable(file, surfaces)};
}

}  // namespace

Result<Bytes> WriteCollision(std::vector<Shape> shapes, std::span<const std::string> surface_names,
                             const Space& space) {
  if (surface_names.size() > kMostSurfaces)
    return Unsupported("its collision has more than " + std::to_string(kMostSurfaces) + " surfaces",
                       "give several materials one name in the setting surfaces");
  ByteWriter file;
  collision_layout::Header header{.space = space};
  file.Write(header);
  std::vector<collision_layout::Shape> records(shapes.size());
  Box all;
  for (std::size_t i = 0; i < shapes.size(); ++i) {
    records[i] = AppendShape(file, std::move(shapes[i]), space);
    all.Include(Box{records[i].bounds.min, records[i].bounds.max});
  }
  if (!all.IsEmpty()) header.bounds = {all.min, all.max};
  std::vector<ByteTable> names(surface_names.size());
  for (std::size_t i = 0; i < names.size(); ++i) names[i] = AppendText(file, surface_names[i]);
  header.shapes = AppendTable(file, records);
  header.surface_names = AppendTable(file, names);
  GALLEY_ASSIGN(Bytes cooked, FinishFile(file, header));
  if (!CollisionView::Open(cooked))
    return Invalid("its collision is too large, or too far from the origin, for floats to hold",
                   "check the model's scale");
  return cooked;
}

}  // namespace galley::collision
