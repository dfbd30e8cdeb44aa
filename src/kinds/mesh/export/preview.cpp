#include "kinds/mesh/export/preview.h"

#include "base/try.h"
#include "kinds/mesh/cook/growing_box.h"
#include "kinds/mesh/export/decoded_lod.h"
#include "kinds/texture/export.h"

namespace galley::mesh {
namespace {

constexpr std::size_t kSide = 128;
constexpr std::size_t kSamples = 3;  // Along each side of a pixel.
constexpr std::size_t kCanvasSide = kSide * kSamples;
constexpr double kFilledShare = 0.94;

/// Linear, and pale enough to show the shading.
constexpr std::array<Vector, 6> kTints = {{{0.72, 0.72, 0.74},
                                           {0.80, 0.52, 0.30},
                                           {0.32, 0.52, 0.80},
                                           {0.42, 0.68, 0.36},
                                           {0.78, 0.38, 0.40},
                                           {0.62, 0.46, 0.76}}};

/// To X right, Y up and Z towards the eye.
Affine Camera() {
  const Vector to_eye = Normalized(Vector{0.6, 0.5, 1});
  const Vector right = Normalized(Cross({0, 1, 0}, to_eye));
  return Affine{right, Cross(to_eye, right), to_eye}.Inverse().value_or(Affine());
}

/// X and Y in samples, from the top left.
std::vector<Vector> Project(const std::vector<Float3>& positions) {
  const Affine camera = Camera();
  std::vector<Vector> points;
  GrowingBox<3> extent;
  for (const Float3& position : positions) {
    points.push_back(camera.Point(Widen(position)) * 0.25);  // So that it fits a float.
    extent.Include(Narrow(points.back()));
  }
  const Vector size = Widen(extent.max) - Widen(extent.min);
  const Vector middle = Widen(extent.min) + size * 0.5;
  const double scale = kFilledShare * kCanvasSide / std::max({size.x, size.y, 1e-30});
  for (Vector& point : points) {
    point = (point - middle) * scale;
    point = {kCanvasSide / 2.0 + point.x, kCanvasSide / 2.0 - point.y, point.z};
  }
  return points;
}

struct Sample {
  double depth = std::numeric_limits<double>::lowest();
  std::optional<std::size_t> first_index;
  Vector shares;  ///< Of the triangle's corners.
};

void Rasterize(const std::array<Vector, 3>& corners, std::size_t first_index, std::vector<Sample>& canvas) {
  const auto& [a, b, c] = corners;
  const auto area = [](Vector p, Vector q, Vector r) { return Cross(q - p, r - p).z; };
  const auto at = [](double place) {
    return static_cast<std::size_t>(std::clamp(place, 0.0, kCanvasSide - 1.0));
  };
  const double whole = area(a, b, c);
  for (std::size_t y = at(std::min({a.y, b.y, c.y})); whole != 0 && y <= at(std::max({a.y, b.y, c.y})); ++y) {
    for (std::size_t x = at(std::min({a.x, b.x, c.x})); x <= at(std::max({a.x, b.x, c.x})); ++x) {
      const Vector point{static_cast<double>(x) + 0.5, static_cast<double>(y) + 0.5};
      const Vector shares = Vector{area(point, b, c), area(a, point, c), area(a, b, point)} * (1 / whole);
      const double depth = Dot(shares, {a.z, b.z, c.z});
      Sample& sample = canvas[y * kCanvasSide + x];
      if (std::min({shares.x, shares.y, shares.z}) >= 0 && depth > sample.depth)
        sample = {depth, first_index, shares};
    }
  }
}

Vector Shade(const DecodedLod& lod, const Affine& camera, std::size_t first_index, Vector shares) {
  const Surface& surface = lod.surface;
  const std::span corners(&surface.indices[first_index], 3);
  const auto blend = [&](const auto& values, Vector by) {
    return Widen(values[corners[0]]) * by.x + Widen(values[corners[1]]) * by.y +
           Widen(values[corners[2]]) * by.z;
  };
  const Vector face =
      camera.Direction(Cross(blend(surface.positions, {-1, 1, 0}), blend(surface.positions, {-1, 0, 1})));
  const Vector normal =
      Normalized(surface.normals.empty() ? face : camera.Direction(blend(surface.normals, shares))) *
      (face.z < 0 ? -1 : 1);
  const double light = 0.14 + 0.08 * normal.y +
                       0.85 * std::max(Dot(normal, Normalized(Vector{-0.5, 0.7, 0.6})), 0.0) +
                       0.16 * std::max(normal.x, 0.0);
  const MeshRange& range =
      *(std::ranges::upper_bound(lod.ranges, first_index, {}, &MeshRange::first_index) - 1);
  const Vector tint = kTints[range.material_slot % kTints.size()];
  const Vector color = surface.colors.empty() ? Vector{1, 1, 1} : blend(surface.colors, shares);
  return Vector{tint.x * color.x, tint.y * color.y, tint.z * color.z} * light;
}

Image Resolve(const DecodedLod& lod, const std::vector<Sample>& canvas) {
  const Affine camera = Camera();
  Image image({kSide, kSide});
  for (std::size_t pixel = 0; pixel < kSide * kSide; ++pixel) {
    Vector sum;
    double covered = 0;
    for (std::size_t i = 0; i < kSamples * kSamples; ++i) {
      const Sample& sample = canvas[(pixel / kSide * kSamples + i / kSamples) * kCanvasSide +
                                    pixel % kSide * kSamples + i % kSamples];
      if (!sample.first_index) continue;
      sum = sum + Shade(lod, camera, *sample.first_index, sample.shares);
      ++covered;
    }
    // A square root is near enough to sRGB's curve.
    const auto encode = [&](double light) {
      return static_cast<std::uint32_t>(255 *
                                        std::sqrt(std::clamp(light / std::max(covered, 1.0), 0.0, 1.0)));
    };
    image.Pixels()[pixel] = MakePixel(encode(sum.x), encode(sum.y), encode(sum.z),
                                      static_cast<std::uint32_t>(255 * covered / (kSamples * kSamples)));
  }
  return image;
}

void WhitenIgnoredColors(const MeshView& mesh, DecodedLod& lod) {
  for (const MeshRange& range : lod.ranges) {
    if (lod.surface.colors.empty() || !mesh.Slot(range.material_slot).ignores_colors) continue;
    for (const std::uint32_t index :
         std::span(lod.surface.indices).subspan(range.first_index, range.index_count))
      lod.surface.colors[index] = {1, 1, 1, 1};
  }
}

}  // namespace

Result<Bytes> RenderPreview(ByteSpan cooked) {
  constexpr std::uint32_t kMostIndices = 3 * 50'000;
  GALLEY_ASSIGN(const MeshView mesh, MeshView::Open(cooked));
  std::uint32_t level = 0;
  while (level + 1 < mesh.LodCount() && mesh.Lod(level).IndexCount() > kMostIndices) ++level;
  GALLEY_ASSIGN(DecodedLod lod, DecodeLod(mesh, level, Morphs::kLeftOut));
  WhitenIgnoredColors(mesh, lod);
  const std::vector<Vector> points = Project(lod.surface.positions);
  const std::vector<std::uint32_t>& indices = lod.surface.indices;
  std::vector<Sample> canvas(kCanvasSide * kCanvasSide);
  for (std::size_t i = 0; i < indices.size(); i += 3)
    Rasterize({points[indices[i]], points[indices[i + 1]], points[indices[i + 2]]}, i, canvas);
  return WritePng(Resolve(lod, canvas));
}

}  // namespace galley::mesh
