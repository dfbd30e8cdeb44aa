#include "kinds/collision/primitives.h"

#include "kinds/collision/extent.h"

namespace galley::collision {
namespace {

/// A generated box turns about its up axis, or tilts, only if that leaves it this share of its volume.
constexpr double kShareToTurn = 0.8;
constexpr double kShareToTilt = 0.5;

/// A box with bevelled edges fills more of its box than this, and a cylinder or a ramp fills less.
constexpr double kLeastBoxFill = 0.9;

/// How far inside a sphere or a capsule its points may lie, as a share of the radius. The middle of the side
/// of an octagon lies 8% inside.
constexpr double kSphereSlack = 0.05;
constexpr double kCapsuleSlack = 0.1;

/// Returns right-handed unit axes whose Y is along `up`, and whose X is as near to `side` as it can be.
Affine AxesAbout(Vector up, Vector side) {
  const Vector y = Normalized(up) == Vector{} ? kUnitAxes[1] : Normalized(up);
  const Vector aside = Cross(Normalized(side), y);
  const Vector x = Length(aside) > 1e-6 ? Normalized(Cross(y, aside)) : AnyPerpendicular(y);
  return {x, y, Cross(x, y)};
}

Shape BoxAlong(Affine axes, std::span<const Vector> points, double least_size) {
  const std::array extents = {Extent::Of(points, axes.x), Extent::Of(points, axes.y),
                              Extent::Of(points, axes.z)};
  const auto half = [&](std::size_t i) { return std::max(extents[i].Size(), least_size) / 2; };
  axes.origin = axes.Direction({extents[0].Middle(), extents[1].Middle(), extents[2].Middle()});
  return {.type = ShapeType::kBox, .frame = axes, .half_extents = {half(0), half(1), half(2)}};
}

double VolumeOfBox(const Shape& box) {
  return 8 * box.half_extents.x * box.half_extents.y * box.half_extents.z;
}

double VolumeOfHull(const Hull& hull) {
  double sum = 0;
  for (std::size_t i = 0; i < hull.faces.size(); ++i)
    sum += Dot(NormalOf(hull.Face(i)), hull.Face(i)[0] - hull.vertices.front());
  return sum / 6;
}

/// Returns the smallest box that has one of `ups` for an axis, and a side along an edge of the hull.
Shape SmallestBox(std::span<const Vector> ups, const Hull& hull, std::span<const Vector> points,
                  double least_size) {
  Shape best = BoxAlong({}, points, least_size);
  double least = std::numeric_limits<double>::infinity();
  for (const Vector up : ups) {
    for (const auto& face : hull.faces) {
      for (std::size_t i = 0; i < 3; ++i) {
        if (face[i] > face[(i + 1) % 3]) continue;
        const Vector edge = hull.vertices[face[(i + 1) % 3]] - hull.vertices[face[i]];
        Shape box = BoxAlong(AxesAbout(up, edge), hull.vertices, least_size);
        if (VolumeOfBox(box) >= least) continue;
        least = VolumeOfBox(box);
        best = std::move(box);
      }
    }
  }
  best.frame.origin = {};
  return BoxAlong(best.frame, points, least_size);
}

std::vector<Vector> NormalsOfLargestFaces(const Hull& hull) {
  std::vector<Vector> normals(hull.faces.size());
  for (std::size_t i = 0; i < normals.size(); ++i) normals[i] = NormalOf(hull.Face(i));
  std::ranges::stable_sort(normals, std::greater(), Length);
  normals.resize(std::min<std::size_t>(normals.size(), 16));
  return normals;
}

/// Eight corners must be the box's own, or it is sheared or tapered.
bool IsTrueBox(const Shape& box, const Hull& hull, const Scale& scale) {
  if (hull.vertices.size() != 8) return VolumeOfHull(hull) >= kLeastBoxFill * VolumeOfBox(box);
  return std::ranges::all_of(hull.vertices, [&](Vector vertex) {
    const auto along = [&](Vector axis) { return std::abs(Dot(vertex - box.frame.origin, axis)); };
    const Vector reach{along(box.frame.x), along(box.frame.y), along(box.frame.z)};
    return Length(reach - box.half_extents) <= std::max(scale.size * 2e-3, scale.thickness);
  });
}

/// Returns the matrix that sums each point's outer product with itself, about `mean`.
Affine ScatterOf(std::span<const Vector> points, Vector mean) {
  Affine scatter = Affine::Scaling(0);
  for (const Vector point : points) {
    const Vector v = point - mean;
    scatter = {scatter.x + v * v.x, scatter.y + v * v.y, scatter.z + v * v.z};
  }
  return scatter;
}

/// Returns the distances of the points from the segment that joins the centres of the capsule's ends.
Extent DistancesFromCore(const Shape& capsule, std::span<const Vector> points) {
  Extent distances;
  for (const Vector point : points) {
    const Vector v = point - capsule.frame.origin;
    const double along = std::clamp(Dot(v, capsule.frame.y), -capsule.half_height, capsule.half_height);
    distances.Include(Length(v - capsule.frame.y * along));
  }
  return distances;
}

/// Returns the capsule as long and as wide as the points, around the line along `axis` through `through`.
Shape CapsuleAbout(Vector through, Vector axis, Vector side, std::span<const Vector> points) {
  Shape capsule{.type = ShapeType::kCapsule, .frame = AxesAbout(axis, side)};
  const Vector up = capsule.frame.y;
  const Extent extent = Extent::Of(points, up);
  capsule.frame.origin = through + up * (extent.Middle() - Dot(through, up));
  for (const Vector point : points)
    capsule.radius = std::max(capsule.radius, Length(Cross(point - through, up)));
  capsule.half_height = std::max(extent.Size() / 2 - capsule.radius, 0.0);
  return capsule;
}

}  // namespace

FittedPrimitive FitBox(std::span<const Vector> points, const Hull& hull, const Affine& frame,
                       bool is_authored) {
  const Scale scale = Scale::Of(points);
  const Hull coarse = ConvexHull(hull.vertices, 64, 0);
  Shape best = BoxAlong(AxesAbout(frame.y, frame.x), points, scale.thickness);
  const auto consider = [&](std::span<const Vector> ups, double share) {
    Shape box = SmallestBox(ups, coarse, points, scale.thickness);
    if (VolumeOfBox(box) < VolumeOfBox(best) * (is_authored ? 0.9999 : share)) best = std::move(box);
  };
  consider(std::array{best.frame.y}, kShareToTurn);
  consider(NormalsOfLargestFaces(coarse), kShareToTilt);
  const bool is_true = IsTrueBox(best, hull, scale);
  return {std::move(best), is_true};
}

/// The centre is that of least squares, which is exact for any points that lie on a sphere.
FittedPrimitive FitSphere(std::span<const Vector> points, const Hull& hull) {
  const Vector mean = MeanOf(hull.vertices);
  Vector moment;
  for (const Vector vertex : hull.vertices)
    moment = moment + (vertex - mean) * (Dot(vertex - mean, vertex - mean) / 2);
  const std::optional<Affine> solver =
      hull.was_flat ? std::nullopt : ScatterOf(hull.vertices, mean).Inverse();
  Shape sphere{.type = ShapeType::kSphere};
  sphere.frame.origin = mean + (solver ? solver->Direction(moment) : Vector{});
  const Extent distances = DistancesFromCore(sphere, points);
  sphere.radius = distances.high;
  // A dome's points lie on a sphere too, but do not reach across it.
  const bool is_whole = std::ranges::all_of(
      kUnitAxes, [&](Vector axis) { return Extent::Of(points, axis).Size() > 1.1 * sphere.radius; });
  const bool is_true = is_whole && distances.Size() <= kSphereSlack * sphere.radius;
  return {std::move(sphere), is_true};
}

/// The axis is one of the node's, the line between the two furthest points, which are the poles, or failing
/// those the direction in which the points spread most.
FittedPrimitive FitCapsule(std::span<const Vector> points, const Affine& frame) {
  const Vector mean = MeanOf(points);
  const Vector pole = points[FurthestFrom(points, mean)];
  const Vector poles = points[FurthestFrom(points, pole)] - pole;
  const Affine scatter = ScatterOf(points, mean);
  Vector spread = poles;
  for (int round = 0; round < 256; ++round) spread = Normalized(scatter.Direction(spread));

  const double rounding = Scale::Of(points).rounding;
  FittedPrimitive best;
  double least = std::numeric_limits<double>::infinity();
  for (const auto& [through, axis] :
       {std::pair(mean, frame.y), {mean, frame.z}, {mean, frame.x}, {pole, poles}, {mean, spread}}) {
    Shape capsule = CapsuleAbout(through, axis, frame.x, points);
    const Extent distances = DistancesFromCore(capsule, points);
    if (distances.Size() >= least - rounding) continue;
    least = distances.Size();
    capsule.radius = std::max(distances.high, rounding);
    const bool is_true = least <= kCapsuleSlack * distances.high && distances.high > rounding;
    best = {std::move(capsule), is_true};
  }
  return best;
}

}  // namespace galley::collision
