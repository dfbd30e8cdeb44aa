#include "formats/bvh/bvh_layout.h"
#include "formats/bvh/bvh_math.h"
#include "formats/table_budget.h"

namespace galley {
namespace {

using bvh_math::Corners;
using bvh_math::Placement;
using BvhNodes = RecordTable<bvh_layout::Node>;

constexpr double kMissed = std::numeric_limits<double>::infinity();

/// Children come in the order of their parents, and after them, so the nodes are a tree.
bool IsValidTree(ByteSpan bytes, BvhNodes nodes, std::uint32_t items) {
  if (!nodes.FitsIn(bytes)) return false;
  std::uint64_t next = 1;
  for (std::uint64_t i = 0, depth = 0, depth_end = 1; i < nodes.count; ++i) {
    if (i == depth_end) {
      ++depth;
      depth_end = next;
    }
    const bvh_layout::Node node = nodes.At(bytes, static_cast<std::uint32_t>(i));
    if (i >= next || depth > bvh_layout::kDeepest ||
        !(node.count > 0 ? InBounds(node.first, node.count, items) : node.first == next))
      return false;
    next += node.count > 0 ? 0 : 2;
  }
  return nodes.count == 0 || next == nodes.count;
}

/// Visits the items of each leaf that `distance_of` does not miss, nearer ones first, until `visit` returns
/// false.
bool WalkTree(ByteSpan bytes, BvhNodes nodes, const auto& distance_of, const auto& visit) {
  std::array<std::uint32_t, bvh_layout::kDeepest + 2> pending{};
  for (std::size_t left = nodes.count == 0 ? 0 : 1; left > 0;) {
    const bvh_layout::Node node = nodes.At(bytes, pending[--left]);
    if (distance_of(node.bounds) == kMissed) continue;
    for (std::uint32_t i = 0; i < node.count; ++i) {
      if (!visit(node.first + i)) return false;
    }
    if (node.count > 0) continue;
    const bool second_is_nearer =
        distance_of(nodes.At(bytes, node.first + 1).bounds) < distance_of(nodes.At(bytes, node.first).bounds);
    pending[left++] = node.first + (second_is_nearer ? 0 : 1);
    pending[left++] = node.first + (second_is_nearer ? 1 : 0);
  }
  return true;
}

/// One instance, ready to be asked about.
struct PlacedMesh {
  PlacedMesh(ByteSpan file, const bvh_layout::Header& header, std::uint32_t index)
      : bytes(file),
        instance(header.instances.At(file, index)),
        mesh(header.meshes.At(file, instance.mesh)),
        placement(instance.to_level) {}

  /// Opening does not read every triangle, so their indices are kept in range here.
  Corners InMesh(std::uint32_t index) const {
    const bvh_layout::Triangle triangle = mesh.triangles.At(bytes, index);
    const auto corner = [&](std::size_t i) {
      return bvh_math::ToDoubles(
          mesh.positions.At(bytes, std::min(triangle.corners[i], mesh.positions.count - 1)));
    };
    return {corner(0), corner(1), corner(2)};
  }

  Corners InLevel(std::uint32_t index) const {
    const Corners own = InMesh(index);
    return {placement.ToLevel(own[0]), placement.ToLevel(own[placement.mirrors ? 2 : 1]),
            placement.ToLevel(own[placement.mirrors ? 1 : 2])};
  }

  LevelTriangle Describe(std::uint32_t index, const Corners& corners) const {
    const bvh_layout::Surface surface =
        mesh.surfaces.At(bytes, std::min(mesh.triangles.At(bytes, index).surface, mesh.surfaces.count - 1));
    const bool is_collision = (surface.material_slot & bvh_layout::kCollisionBit) != 0;
    return {{bvh_math::ToFloats(corners[0]), bvh_math::ToFloats(corners[1]), bvh_math::ToFloats(corners[2])},
            instance.actor,
            instance.instance,
            surface.part,
            is_collision ? 0 : surface.material_slot,
            is_collision ? std::optional(surface.material_slot & ~bvh_layout::kCollisionBit) : std::nullopt};
  }

  ByteSpan bytes;
  bvh_layout::Instance instance;
  bvh_layout::Mesh mesh;
  Placement placement;
};

}  // namespace

Result<BvhView> BvhView::Open(ByteSpan bytes) {
  GALLEY_ASSIGN(const auto header, ReadFileHeader<bvh_layout::Header>(bytes, "BVH"));
  TableBudget budget(bytes);
  const auto has_mesh = [&](const bvh_layout::Instance& each) { return each.mesh < header.meshes.count; };
  const auto is_valid = [&](const bvh_layout::Mesh& mesh) {
    return mesh.triangles.FitsIn(bytes) && mesh.positions.FitsIn(bytes) && mesh.surfaces.FitsIn(bytes) &&
           mesh.positions.count > 0 && mesh.surfaces.count > 0 && budget.Spend(mesh.nodes) &&
           IsValidTree(bytes, mesh.nodes, mesh.triangles.count);
  };
  if (!header.instances.AllAre(bytes, has_mesh) || !header.meshes.AllAre(bytes, is_valid) ||
      !IsValidTree(bytes, header.nodes, header.instances.count))
    return DamagedFile("BVH");
  return BvhView(bytes);
}

Bounds BvhView::GetBounds() const {
  const BvhNodes nodes = LoadAt<bvh_layout::Header>(bytes_, 0).nodes;
  return nodes.count > 0 ? nodes.At(bytes_, 0).bounds : Bounds();
}

std::optional<RayHit> BvhView::Raycast(const Ray& ray) const {
  using namespace bvh_math;
  const auto header = LoadAt<bvh_layout::Header>(bytes_, 0);
  const Line line(ToDoubles(ray.origin), ToDoubles(ray.direction));
  double reach = std::min(ray.reach, std::numeric_limits<float>::max());
  std::optional<std::pair<std::uint32_t, std::uint32_t>> nearest;
  WalkTree(
      bytes_, header.nodes, [&](const Bounds& box) { return line.Enters(box, reach); },
      [&](std::uint32_t instance) {
        const PlacedMesh placed(bytes_, header, instance);
        const Line inner(placed.placement.ToMesh(line.origin),
                         placed.placement.DirectionToMesh(line.direction));
        return WalkTree(
            bytes_, placed.mesh.nodes, [&](const Bounds& box) { return inner.Enters(box, reach); },
            [&](std::uint32_t triangle) {
              const double distance = inner.Meets(placed.InMesh(triangle));
              if (!(distance >= 0 && distance <= reach)) return true;
              reach = distance;
              nearest = {instance, triangle};
              return true;
            });
      });
  if (!nearest) return std::nullopt;
  const PlacedMesh placed(bytes_, header, nearest->first);
  const Corners corners = placed.InLevel(nearest->second);
  const Vector3 normal = Cross(Minus(corners[1], corners[0]), Minus(corners[2], corners[0]));
  const double length = std::sqrt(Dot(normal, normal));
  return RayHit{static_cast<float>(reach),
                ToFloats({normal[0] / length, normal[1] / length, normal[2] / length}),
                placed.Describe(nearest->second, corners)};
}

void BvhView::OverlapWith(const Bounds& box, bool (*visit)(void*, const LevelTriangle&),
                          void* context) const {
  using namespace bvh_math;
  const auto header = LoadAt<bvh_layout::Header>(bytes_, 0);
  CentredBox outer{};
  for (std::size_t i = 0; i < 3; ++i) {
    outer.centre[i] = (double{box.min[i]} + box.max[i]) / 2;
    outer.half[i] = (double{box.max[i]} - box.min[i]) / 2;
  }
  WalkTree(
      bytes_, header.nodes, [&](const Bounds& node) { return outer.Touches(node) ? 0 : kMissed; },
      [&](std::uint32_t instance) {
        const PlacedMesh placed(bytes_, header, instance);
        CentredBox inner{placed.placement.ToMesh(outer.centre), {}};
        for (std::size_t i = 0; i < 3; ++i)
          inner.half[i] = ReachAlong(outer.half, placed.placement.inverse_rows[i]) * (1 + 1e-9) + 1e-9;
        return WalkTree(
            bytes_, placed.mesh.nodes, [&](const Bounds& node) { return inner.Touches(node) ? 0 : kMissed; },
            [&](std::uint32_t triangle) {
              const Corners corners = placed.InLevel(triangle);
              return !outer.Touches(corners) || visit(context, placed.Describe(triangle, corners));
            });
      });
}

}  // namespace galley
