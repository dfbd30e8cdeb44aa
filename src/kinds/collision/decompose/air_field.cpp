#include "kinds/collision/decompose/air_field.h"

#include <cassert>

#include "kinds/collision/extent.h"

namespace galley::collision {
namespace {

// These lengths are in spacings of the grid.

/// The mesh is marked by points that are this far apart.
constexpr double kMarkStep = 0.6;

/// A point on the mesh may read as this far from it, because of those gaps and of interpolation.
constexpr double kFieldSlack = 0.6;

/// A hull's faces count as a layer this thick, or a flat hull could close a doorway at no cost.
constexpr double kSkinThickness = 2;

/// The grid starts this far before the mesh. The odd numbers keep its lines off the edges of regular meshes.
constexpr Vector kGridMargin{0.5137, 0.4671, 0.5429};

constexpr double kMostNodesAlong = 512;

std::size_t StepsOver(double length) {
  return static_cast<std::size_t>(length / kMarkStep) + 1;
}

/// Visits points all over a triangle, in rows along its longest side.
void ForEachMark(Triangle t, const auto& visit) {
  const std::array sides = {Length(t[1] - t[0]), Length(t[2] - t[1]), Length(t[0] - t[2])};
  const auto longest = std::ranges::max_element(sides);
  if (*longest < kMarkStep) return visit(PointOn(t, Vector{1, 1, 1} * (1.0 / 3)));
  std::rotate(t.begin(), t.begin() + (longest - sides.begin()), t.end());
  const std::size_t rows = StepsOver(2 * AreaOf(t) / *longest);
  for (std::size_t row = 0; row <= rows; ++row) {
    const double up = static_cast<double>(row) / static_cast<double>(rows);
    const std::size_t steps = StepsOver(*longest * (1 - up));
    const Vector start = t[0] + (t[2] - t[0]) * up;
    const Vector step = (t[1] - t[0]) * ((1 - up) / static_cast<double>(steps));
    for (std::size_t i = 0; i <= steps; ++i) visit(start + step * static_cast<double>(i));
  }
}

/// The way from a node to the nearest mark that has been found for it.
struct WayToMesh {
  Float3 way{1e6F, 0, 0};
  float squared = 1e12F;

  void Consider(const Float3& other) {
    const float length = other[0] * other[0] + other[1] * other[1] + other[2] * other[2];
    if (length < squared) *this = {other, length};
  }
};

/// Returns the next of a sequence that fills the interval from 0 to 1 evenly.
double Advance(double& fraction, double step) {
  fraction += step;
  fraction -= fraction >= 1 ? 1 : 0;
  return fraction;
}

}  // namespace

AirField::AirField(const TriangleMesh& mesh, std::size_t node_count) {
  assert(mesh.TriangleCount() > 0);
  Box box;
  for (const Float3& position : mesh.positions) box.Include(position);
  const Vector size = Widen(box.max) - Widen(box.min);
  for (spacing_ = std::max({size.x, size.y, size.z}) / kMostNodesAlong;; spacing_ *= 1.05) {
    for (std::size_t i = 0; i < 3; ++i)
      counts_[i] = static_cast<std::size_t>(Dot(size, kUnitAxes[i]) / spacing_) + 3;
    if (counts_[0] * counts_[1] * counts_[2] <= node_count) break;
  }
  per_metre_ = 1 / spacing_;
  origin_ = Widen(box.min) - kGridMargin * spacing_;
  strides_ = {1, counts_[0], counts_[0] * counts_[1]};
  FindDistances(mesh);
  ClearInside(mesh);
}

/// The nodes around each mark learn of it, and then each node passes its nearest mark on along each axis.
void AirField::FindDistances(const TriangleMesh& mesh) {
  std::vector<WayToMesh> nodes(strides_[2] * counts_[2]);
  const auto mark = [&](Vector point) {
    const std::array cell = {static_cast<std::uint32_t>(point.x), static_cast<std::uint32_t>(point.y),
                             static_cast<std::uint32_t>(point.z)};
    const Float3 way = Narrow(point - Vector{1.0 * cell[0], 1.0 * cell[1], 1.0 * cell[2]});
    const std::size_t first = cell[0] + cell[1] * strides_[1] + cell[2] * strides_[2];
    for (unsigned corner = 0; corner < 8; ++corner) {
      const std::array step = {corner & 1U, (corner >> 1U) & 1U, corner >> 2U};
      nodes[first + step[0] + step[1] * strides_[1] + step[2] * strides_[2]].Consider(
          {way[0] - static_cast<float>(step[0]), way[1] - static_cast<float>(step[1]),
           way[2] - static_cast<float>(step[2])});
    }
  };
  for (std::size_t i = 0; i < mesh.TriangleCount(); ++i) ForEachMark(ToGrid(mesh.At(i)), mark);

  for (std::size_t axis = 0; axis < 3; ++axis) {
    const Float3 unit = Narrow(kUnitAxes[axis]);
    const auto pass = [&](std::size_t from, std::size_t to, float sign) {
      const Float3& way = nodes[from].way;
      nodes[to].Consider({way[0] + sign * unit[0], way[1] + sign * unit[1], way[2] + sign * unit[2]});
    };
    const std::size_t stride = strides_[axis];
    const std::size_t block = stride * counts_[axis];
    for (std::size_t first = 0; first < nodes.size(); first += block) {
      for (std::size_t i = first + stride; i < first + block; ++i) pass(i - stride, i, -1);
      for (std::size_t i = first + block - 1; i >= first + stride; --i) pass(i, i - stride, 1);
    }
  }
  distances_.resize(nodes.size());
  std::ranges::transform(nodes, distances_.begin(),
                         [](const WayToMesh& node) { return std::sqrt(node.squared); });
}

/// Returns, for each node, how many more faces a ray along the axis enters than it leaves on its way there.
std::vector<std::int32_t> AirField::CrossingsAlong(std::size_t axis, const TriangleMesh& mesh) const {
  const std::size_t u = (axis + 1) % 3;
  const std::size_t v = (axis + 2) % 3;
  std::vector<std::int32_t> crossings(distances_.size());
  for (std::size_t i = 0; i < mesh.TriangleCount(); ++i) {
    Triangle t = ToGrid(mesh.At(i));
    for (Vector& p : t) p = {Dot(p, kUnitAxes[u]), Dot(p, kUnitAxes[v]), Dot(p, kUnitAxes[axis])};
    const Extent across = Extent::Of(t, kUnitAxes[0]);
    const Extent down = Extent::Of(t, kUnitAxes[1]);
    for (auto y = static_cast<std::uint32_t>(down.low) + 1; y <= down.high; ++y) {
      for (auto x = static_cast<std::uint32_t>(across.low) + 1; x <= across.high; ++x) {
        const auto side = [&](Vector a, Vector b) { return (a.x - x) * (b.y - y) - (a.y - y) * (b.x - x); };
        const Vector shares{side(t[1], t[2]), side(t[2], t[0]), side(t[0], t[1])};
        const bool enters = shares.x < 0 && shares.y < 0 && shares.z < 0;
        if (!enters && !(shares.x > 0 && shares.y > 0 && shares.z > 0)) continue;
        const double depth = PointOn(t, shares).z / (shares.x + shares.y + shares.z);
        crossings[x * strides_[u] + y * strides_[v] +
                  (static_cast<std::size_t>(depth) + 1) * strides_[axis]] += enters ? 1 : -1;
      }
    }
  }
  const std::size_t block = strides_[axis] * counts_[axis];
  for (std::size_t first = 0; first < crossings.size(); first += block) {
    for (std::size_t i = first + strides_[axis]; i < first + block; ++i)
      crossings[i] += crossings[i - strides_[axis]];
  }
  return crossings;
}

void AirField::ClearInside(const TriangleMesh& mesh) {
  std::vector<std::uint8_t> is_air(distances_.size());
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const std::vector<std::int32_t> entered = CrossingsAlong(axis, mesh);
    const std::size_t stride = strides_[axis];
    const std::size_t block = stride * counts_[axis];
    for (std::size_t first = 0; first < entered.size(); first += block) {
      const std::size_t last = first + block - stride;
      for (std::size_t layer = first; layer <= last; layer += stride) {
        for (std::size_t i = 0; i < stride; ++i) {
          const std::int32_t behind = entered[layer + i];
          if (behind <= entered[last + i] || (behind <= 0 && axis != 1)) is_air[layer + i] = 1;
        }
      }
    }
  }
  // A negative distance inside keeps the interpolated one at zero on the surface.
  for (std::size_t i = 0; i < distances_.size(); ++i) distances_[i] *= is_air[i] != 0 ? 1.0F : -1.0F;
}

double AirField::DistanceAt(Vector point) const {
  const std::array place = {point.x, point.y, point.z};
  std::array<double, 3> share{};
  std::size_t at = 0;
  for (std::size_t i = 0; i < 3; ++i) {
    const double within = std::clamp(place[i], 0.0, static_cast<int>(counts_[i]) - 1.001);
    const auto cell = static_cast<std::uint32_t>(within);
    share[i] = within - cell;
    at += cell * strides_[i];
  }
  const auto mix = [](double a, double b, double t) { return a + (b - a) * t; };
  const auto row = [&](std::size_t i) { return mix(distances_[i], distances_[i + 1], share[0]); };
  const auto layer = [&](std::size_t i) { return mix(row(i), row(i + strides_[1]), share[1]); };
  return std::max(mix(layer(at), layer(at + strides_[2]), share[2]) - kFieldSlack, 0.0);
}

/// Samples lie evenly over the hull's faces. Each also stands for the cone from it to the hull's middle.
Misfit AirField::Measure(const Hull& hull, std::size_t samples) const {
  if (hull.faces.empty()) return {};
  double area = 0;
  for (std::size_t i = 0; i < hull.faces.size(); ++i) area += AreaOf(ToGrid(hull.Face(i)));
  const double sample_area = area / static_cast<double>(samples);
  const Vector middle = ToGrid(MeanOf(hull.vertices));
  double owed = sample_area / 2;
  Vector fractions{0.5, 0.5, 0.5};
  double sum = 0;
  double depth = 0;
  for (std::size_t i = 0; i < hull.faces.size(); ++i) {
    const Triangle face = ToGrid(hull.Face(i));
    const double height = Dot(Normalized(NormalOf(face)), face[0] - middle);
    for (owed += AreaOf(face); owed > sample_area; owed -= sample_area) {
      // The steps are the inverse powers of the root of x^4 = x + 1.
      const double s = Advance(fractions.x, 0.8191725134);
      const double t = Advance(fractions.y, 0.6710436067);
      const double outward = std::sqrt(Advance(fractions.z, 0.5497004779));
      const Vector point =
          PointOn(face, s + t < 1 ? Vector{1 - s - t, s, t} : Vector{s + t - 1, 1 - s, 1 - t});
      const double on_face = DistanceAt(point);
      const double within = DistanceAt(middle + (point - middle) * outward);
      sum += on_face * kSkinThickness + within * height * outward / 2;
      depth = std::max({depth, on_face, within});
    }
  }
  return {sum * sample_area * spacing_ * spacing_ * spacing_ * spacing_, depth * spacing_};
}

}  // namespace galley::collision
