#include "kinds/mesh/cook/vertex_layout.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/try.h"
#include "formats/mesh/mesh_layout.h"
#include "kinds/mesh/cook/growing_box.h"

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

LaidOutAttribute Unscaled(VertexSemantic semantic, NumberFormat format, std::size_t components) {
  using enum VertexFormat;
  // In the order of NumberFormat. Every attribute takes a multiple of four bytes.
  constexpr std::array kPairs = {kFloat32x2, kFloat16x2, kUint8x4,   kUint16x2, kUnorm8x4, kUnorm16x2,
                                 kSnorm8x4,  kSnorm10x3, kSnorm16x2, kSnorm8x4, kSnorm16x2};
  constexpr std::array kFours = {kFloat32x4, kFloat16x4, kUint8x4,   kUint16x4, kUnorm8x4, kUnorm16x4,
                                 kSnorm8x4,  kSnorm10x3, kSnorm16x4, kSnorm8x4, kSnorm16x4};
  const bool is_folded = format >= NumberFormat::kOct8;
  const bool is_pair = components == 2 || (is_folded && components == 3);
  const VertexFormat stored = components == 3 && format == NumberFormat::kFloat32
                                  ? kFloat32x3
                                  : (is_pair ? kPairs : kFours)[static_cast<std::size_t>(format)];
  return {{semantic, stored, is_folded ? VertexEncoding::kOctahedral : VertexEncoding::kPlain}};
}

struct ExtentSize {
  double span = 0;   ///< The longest side.
  double reach = 0;  ///< The furthest from the origin, along an axis.
};

template <std::size_t Size>
ExtentSize SizeOfExtent(const GrowingBox<Size>& extent) {
  ExtentSize size;
  for (std::size_t i = 0; i < Size; ++i) {
    size.span = std::max(size.span, double{extent.max[i]} - extent.min[i]);
    size.reach = std::max({size.reach, -double{extent.min[i]}, double{extent.max[i]}});
  }
  return size;
}

template <std::size_t Size>
bool FitsSixteenBits(const GrowingBox<Size>& extent, Grid grid) {
  for (std::size_t i = 0; i < Size; ++i) {
    const double low = grid.Snap(extent.min[i]);
    const double high = grid.Snap(extent.max[i]);
    if (grid.step == 0 || high - low > 65535 * grid.step ||
        std::max(-low, high) > kMostExactSteps * grid.step)
      return false;
  }
  return true;
}

template <std::size_t Size>
Result<LaidOutAttribute> OnGrid(const WantedAttribute& wanted, const GrowingBox<Size>& extent, double error,
                                double fewest_steps, JobContext& context) {
  constexpr double kLargestHalf = 65504;
  const auto [span, reach] = SizeOfExtent(extent);
  Grid grid = ChooseGrid(span, error, fewest_steps);
  const NumberFormat format =
      wanted.format.value_or(FitsSixteenBits(extent, grid) ? NumberFormat::kUint16 : NumberFormat::kFloat32);
  LaidOutAttribute attribute = Unscaled(wanted.semantic, format, Size);
  if (format == NumberFormat::kFloat32) return LaidOutAttribute{attribute.stored, grid};

  const std::string name(NameOf(wanted.semantic));
  const std::string help = fmt::format("give {} another format in vertex_layout, or raise {}_error", name,
                                       Size == 2 ? "uv" : "position");
  if (reach > (format == NumberFormat::kFloat16 ? kLargestHalf : 1e30))
    return Invalid(fmt::format("{} reaches {:g}, which its format cannot hold", name, reach), help);
  if (format == NumberFormat::kFloat16) return attribute;
  while (!FitsSixteenBits(extent, grid)) grid.step = std::max(2 * grid.step, kFinestStep);
  if (grid.step / 2 > error)
    context.Warn(fmt::format("in 16 bits, {} is off by up to {:.2g}, and the error allowed is {:.2g}", name,
                             grid.step / 2, error),
                 help);
  for (std::size_t i = 0; i < Size; ++i) {
    attribute.stored.scale[i] =
        static_cast<float>(grid.step * (format == NumberFormat::kUnorm16 ? 65535 : 1));
    attribute.stored.bias[i] = grid.Snap(extent.min[i]);
  }
  return LaidOutAttribute{attribute.stored, grid};
}

NumberFormat DirectionFormat(double error) {
  return error >= kSnorm8Error    ? NumberFormat::kSnorm8
         : error >= kSnorm16Error ? NumberFormat::kSnorm16
                                  : NumberFormat::kFloat32;
}

/// Colours are linear, where 8 bits band in the dark, so they get 8 only if the source has no more.
NumberFormat ColorFormat(const CanonicalMesh& mesh) {
  NumberFormat format = NumberFormat::kUnorm8;
  for (const Surface& surface : mesh.surfaces) {
    for (const Float4& color : surface.colors) {
      for (const double channel : color) {
        if (channel < 0 || channel > 1) return NumberFormat::kFloat32;
        if (std::abs(channel * 255 - std::floor(channel * 255 + 0.5)) > 1.0 / 512)
          format = NumberFormat::kUnorm16;
      }
    }
  }
  return format;
}

GrowingBox<3> PositionExtent(const CanonicalMesh& mesh) {
  GrowingBox<3> extent;
  for (const Surface& surface : mesh.surfaces) {
    for (const Float3& position : surface.positions) extent.Include(position);
  }
  return extent;
}

GrowingBox<2> UvExtent(const CanonicalMesh& mesh, std::size_t set) {
  GrowingBox<2> extent;
  for (const Surface& surface : mesh.surfaces) {
    if (surface.uvs[set].empty()) extent.Include(Float2{});
    for (const Float2& uv : surface.uvs[set]) extent.Include(uv);
  }
  return extent;
}

/// Returns the furthest that a position moves when it is stored in 16-bit floats.
double HalfFloatError(const CanonicalMesh& mesh) {
  double error = 0;
  for (const Surface& surface : mesh.surfaces) {
    for (const Float3& position : surface.positions) {
      for (const float coordinate : position) {
        // A half has 13 bits fewer than a float, and no step finer than 2^-24.
        const Grid halves{std::max(FloatRounding(std::abs(coordinate)) * 0x1p14, 0x1p-24)};
        error = std::max(error, std::abs(double{halves.Snap(coordinate)} - coordinate));
      }
    }
  }
  return error;
}

/// Canonical positions are floats, so no format can keep within an error that is finer than they are.
void ReportCoarseFloats(const CanonicalMesh& mesh, const GrowingBox<3>& extent, double allowed,
                        JobContext& context) {
  // Floats are this fine, or finer, for any mesh that is about as large as its distance from the origin.
  constexpr double kUsualShareOfSize = 0x1p-20;
  const auto [span, reach] = SizeOfExtent(extent);
  const double rounding = std::max(FloatRounding(reach), double{mesh.source_rounding});
  const bool is_far = rounding > span * kUsualShareOfSize;
  // An error of zero asks for floats as they are, which is still a loss if it is more than the default
  // allows.
  if (rounding <= (allowed > 0 ? allowed : kDefaultPositionError)) return;
  const std::string loss =
      fmt::format("so its positions are floats that may be off by {:.2g} m, and position_error is {:.2g}",
                  rounding, allowed);
  if (is_far) {
    context.Warn(
        "the mesh's vertices are far from their origin, " + loss,
        "move the vertices near the origin and place the model in the level, or raise position_error");
  } else {
    context.Note(fmt::format("the mesh is {:.0f} m across, {}", span, loss),
                 "export it as several smaller models, or raise position_error");
  }
}

Result<LaidOutAttribute> LayOutPositions(const WantedAttribute& wanted, const CanonicalMesh& mesh,
                                         double allowed, JobContext& context) {
  const GrowingBox<3> extent = PositionExtent(mesh);
  GALLEY_ASSIGN(const LaidOutAttribute attribute,
                OnGrid(wanted, extent, allowed, kFewestPositionSteps, context));
  const double error = wanted.format == NumberFormat::kFloat16 ? HalfFloatError(mesh) : 0;
  if (error > allowed) {
    context.Warn(fmt::format("in float16, position is off by up to {:.2g}, and the error allowed is {:.2g}",
                             error, allowed),
                 "give position another format in vertex_layout, or raise position_error");
  }
  ReportCoarseFloats(mesh, extent, allowed, context);
  return attribute;
}

Result<LaidOutAttribute> LayOut(const WantedAttribute& wanted, const CanonicalMesh& mesh,
                                const MeshSettings& settings, JobContext& context) {
  using enum VertexSemantic;
  const VertexSemantic semantic = wanted.semantic;
  if (semantic == kPosition) return LayOutPositions(wanted, mesh, settings.position_error, context);
  if (semantic == kUv0 || semantic == kUv1)
    return OnGrid(wanted, UvExtent(mesh, semantic == kUv0 ? 0 : 1), settings.uv_error, kFewestUvSteps,
                  context);
  if (semantic == kNormal || semantic == kTangent)
    return Unscaled(semantic, wanted.format.value_or(DirectionFormat(settings.normal_error)),
                    semantic == kNormal ? 3 : 4);
  if (semantic == kColor) return Unscaled(semantic, wanted.format.value_or(ColorFormat(mesh)), 4);
  if (semantic == kWeights || semantic == kWeights1)
    return Unscaled(semantic, wanted.format.value_or(NumberFormat::kUnorm16), 4);
  const bool fits_a_byte = mesh.bindings.size() <= 256;
  if (wanted.format == NumberFormat::kUint8 && !fits_a_byte)
    return Invalid(fmt::format("the mesh uses {} joints, and uint8 holds 256", mesh.bindings.size()),
                   "make them uint16 in vertex_layout, or export the model as several");
  return Unscaled(semantic,
                  wanted.format.value_or(fits_a_byte ? NumberFormat::kUint8 : NumberFormat::kUint16), 4);
}

}  // namespace

const LaidOutAttribute* VertexLayout::Find(VertexSemantic semantic) const {
  const auto found =
      std::ranges::find(attributes, semantic, [](const auto& each) { return each.stored.semantic; });
  return found == attributes.end() ? nullptr : &*found;
}

bool HasAttribute(const CanonicalMesh& mesh, VertexSemantic semantic) {
  return std::ranges::any_of(mesh.surfaces, [&](const Surface& surface) {
    using enum VertexSemantic;
    if (semantic == kJoints1 || semantic == kWeights1)
      return std::ranges::any_of(surface.weights,
                                 [](const VertexWeights& weights) { return weights[4] > 0; });
    // In the order of VertexSemantic.
    const std::array counts = {surface.positions.size(), surface.normals.size(), surface.tangents.size(),
                               surface.uvs[0].size(),    surface.uvs[1].size(),  surface.colors.size(),
                               surface.joints.size(),    surface.weights.size()};
    return counts[static_cast<std::size_t>(semantic)] > 0;
  });
}

Result<VertexLayout> ChooseLayout(const CanonicalMesh& mesh, const MeshSettings& settings,
                                  JobContext& context) {
  constexpr double kRadiansPerDegree = 0.0174;
  VertexLayout layout;
  std::optional<std::uint16_t> last_stream;
  for (const WantedAttribute& wanted : settings.attributes) {
    GALLEY_ASSIGN(LaidOutAttribute attribute, LayOut(wanted, mesh, settings, context));
    if (std::exchange(last_stream, wanted.stream) != wanted.stream) layout.strides.push_back(0);
    attribute.stored.stream = static_cast<std::uint16_t>(layout.strides.size() - 1);
    attribute.stored.offset = static_cast<std::uint16_t>(layout.strides.back());
    attribute.place = layout.whole_size;
    layout.strides.back() += mesh_layout::SizeOf(attribute.stored.format);
    layout.whole_size += mesh_layout::SizeOf(attribute.stored.format);
    layout.attributes.push_back(attribute);
  }
  if (mesh.morph_targets.empty()) return layout;
  layout.morph_row_place = std::exchange(layout.whole_size, layout.whole_size + 4);
  layout.morph_positions = layout.Find(VertexSemantic::kPosition)->grid;
  layout.morph_directions = ChooseGrid(0, settings.normal_error * kRadiansPerDegree / 4, 0);
  return layout;
}

}  // namespace galley::mesh
