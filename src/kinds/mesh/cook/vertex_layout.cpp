#include "kinds/mesh/cook/vertex_layout.h"

#include <algorithm>

#include "formats/mesh_layout.h"
#include "kinds/mesh/cook/extent.h"

namespace galley::mesh {
namespace {

// A grid gets finer until the mesh spans this many steps, so that a screw keeps its thread.
constexpr double kFewestPositionSteps = 1024;
constexpr double kFewestUvSteps = 4096;
constexpr double kFinestStep = 0x1p-60;
constexpr double kMostExactSteps = 0x1p24;  // From zero, for a float to hold every one of them.

// Half a step on each of three axes, as an angle in degrees, rounded up.
constexpr double kSnorm8Error = 0.4;
constexpr double kSnorm16Error = 0.002;

Grid ChooseGrid(double span, double error, double fewest_steps) {
  double step = 2;
  while (step >= kFinestStep && (step / 2 > error || (span > 0 && span < step * fewest_steps))) step /= 2;
  return {step >= kFinestStep ? step : 0};
}

template <std::size_t Size>
LaidOutAttribute OnGrid(VertexSemantic semantic, const Extent<Size>& extent, double error,
                        double fewest_steps) {
  double span = 0;
  for (std::size_t i = 0; i < Size; ++i) span = std::max(span, double{extent.max[i]} - extent.min[i]);
  const Grid grid = ChooseGrid(span, error, fewest_steps);

  VertexAttribute integers{semantic, Size == 2 ? VertexFormat::kUint16x2 : VertexFormat::kUint16x4};
  for (std::size_t i = 0; i < Size; ++i) {
    const double low = grid.Snap(extent.min[i]);
    const double high = grid.Snap(extent.max[i]);
    if (grid.step == 0 || high - low > 65535 * grid.step ||
        std::max(-low, high) > kMostExactSteps * grid.step) {
      return {{semantic, Size == 2 ? VertexFormat::kFloat32x2 : VertexFormat::kFloat32x3}, grid};
    }
    integers.scale[i] = static_cast<float>(grid.step);
    integers.bias[i] = static_cast<float>(low);
  }
  return {integers, grid};
}

LaidOutAttribute Direction(VertexSemantic semantic, double error, VertexFormat floats) {
  if (error >= kSnorm8Error) return {{semantic, VertexFormat::kSnorm8x4}};
  return {{semantic, error >= kSnorm16Error ? VertexFormat::kSnorm16x4 : floats}};
}

/// Colours are linear, where 8 bits band in the dark, so they get 8 only if the source has no more.
VertexFormat ColorFormat(const CanonicalMesh& mesh) {
  VertexFormat format = VertexFormat::kUnorm8x4;
  for (const Surface& surface : mesh.surfaces) {
    for (const Float4& color : surface.colors) {
      for (const double channel : color) {
        if (channel < 0 || channel > 1) return VertexFormat::kFloat32x4;
        if (std::abs(channel * 255 - std::floor(channel * 255 + 0.5)) > 1.0 / 512)
          format = VertexFormat::kUnorm16x4;
      }
    }
  }
  return format;
}

LaidOutAttribute Uvs(const CanonicalMesh& mesh, std::size_t set, double error) {
  Extent<2> extent;
  for (const Surface& surface : mesh.surfaces) {
    if (surface.uvs[set].empty()) extent.Include(Float2{});
    for (const Float2& uv : surface.uvs[set]) extent.Include(uv);
  }
  return OnGrid(set == 0 ? VertexSemantic::kUv0 : VertexSemantic::kUv1, extent, error, kFewestUvSteps);
}

}  // namespace

VertexLayout ChooseLayout(const CanonicalMesh& mesh, const MeshSettings& settings) {
  Extent<3> extent;
  bool has_uv0 = false;
  bool has_uv1 = false;
  bool has_colors = false;
  for (const Surface& surface : mesh.surfaces) {
    for (const Float3& position : surface.positions) extent.Include(position);
    has_uv0 = has_uv0 || !surface.uvs[0].empty();
    has_uv1 = has_uv1 || !surface.uvs[1].empty();
    has_colors = has_colors || !surface.colors.empty();
  }

  VertexLayout layout;
  const auto add = [&](LaidOutAttribute attribute) {
    attribute.stored.offset = static_cast<std::uint8_t>(layout.stride);
    layout.stride += mesh_layout::SizeOf(attribute.stored.format);
    layout.attributes.push_back(attribute);
  };
  add(OnGrid(VertexSemantic::kPosition, extent, settings.position_error, kFewestPositionSteps));
  add(Direction(VertexSemantic::kNormal, settings.normal_error, VertexFormat::kFloat32x3));
  if (settings.tangents)
    add(Direction(VertexSemantic::kTangent, settings.normal_error, VertexFormat::kFloat32x4));
  if (has_uv0 || has_uv1) add(Uvs(mesh, 0, settings.uv_error));
  if (has_uv1) add(Uvs(mesh, 1, settings.uv_error));
  if (has_colors) add({{VertexSemantic::kColor, ColorFormat(mesh)}});
  return layout;
}

}  // namespace galley::mesh
