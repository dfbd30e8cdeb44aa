#include "kinds/texture/color_space.h"

#include <algorithm>
#include <cassert>
#include <span>

#include "base/try.h"
#include "codecs/power.h"

namespace galley {
namespace {

constexpr Triple kD50White = {0.9642, 1, 0.8249};

/// Takes CIE XYZ to the responses of the eye's cones, in which one white is adapted to another by scaling.
constexpr ColorMatrix kBradford = {
    {{0.8951, 0.2664, -0.1614}, {-0.7502, 1.7135, 0.0367}, {0.0389, -0.0685, 1.0296}}};

double WithinUnit(double value) {
  return value > 0 ? std::min(value, 1.0) : 0;
}

ColorMatrix ProductOf(const ColorMatrix& a, const ColorMatrix& b) {
  ColorMatrix product{};
  for (std::size_t i = 0; i < 9; ++i) {
    for (std::size_t k = 0; k < 3; ++k) product[i / 3][i % 3] += a[i / 3][k] * b[k][i % 3];
  }
  return product;
}

ColorMatrix Scaling(const Triple& factors) {
  return {{{factors[0], 0, 0}, {0, factors[1], 0}, {0, 0, factors[2]}}};
}

/// Returns all zeros for a matrix that has no inverse.
ColorMatrix InverseOf(const ColorMatrix& matrix) {
  ColorMatrix inverse{};
  for (std::size_t i = 0; i < 9; ++i) {
    const auto at = [&](std::size_t down, std::size_t across) {
      return matrix[(i % 3 + down) % 3][(i / 3 + across) % 3];
    };
    inverse[i / 3][i % 3] = at(1, 1) * at(2, 2) - at(1, 2) * at(2, 1);
  }
  const double determinant = ProductOf(matrix, inverse)[0][0];
  return std::abs(determinant) > 1e-9
             ? ProductOf(Scaling({1 / determinant, 1 / determinant, 1 / determinant}), inverse)
             : ColorMatrix{};
}

/// Adapts a matrix to CIE XYZ so that it takes white to D50. It returns all zeros if that is no white at all.
ColorMatrix AdaptedToD50(const ColorMatrix& to_xyz) {
  const Triple from = Transformed(kBradford, Transformed(to_xyz, {1, 1, 1}));
  const Triple to = Transformed(kBradford, kD50White);
  if (std::min({from[0], from[1], from[2]}) < 1e-3) return {};
  const ColorMatrix scaling = Scaling({to[0] / from[0], to[1] / from[1], to[2] / from[2]});
  return ProductOf(ProductOf(InverseOf(kBradford), scaling), ProductOf(kBradford, to_xyz));
}

ColorMatrix MatrixToXyz(const Chromaticities& primaries) {
  ColorMatrix unscaled{};
  for (std::size_t c = 0; c < 3; ++c) {
    const auto [x, y] = primaries[c];
    unscaled[0][c] = x;
    unscaled[1][c] = y;
    unscaled[2][c] = 1 - x - y;
  }
  const auto [x, y] = primaries[3];
  return ProductOf(unscaled, Scaling(Transformed(InverseOf(unscaled), {x, y, 1 - x - y})));
}

/// The way through one cell of a grid along one axis.
struct GridStep {
  float share = 0;
  std::size_t stride = 0;
};

/// Interpolates within a tetrahedron of the cell that starts at `at`. It walks from that corner to the
/// opposite one, and `steps` are in order of how far the input lies along each.
Triple WalkCell(std::span<const float> values, std::size_t at, std::span<const GridStep> steps) {
  Triple value = {values[at], values[at + 1], values[at + 2]};
  for (const GridStep& step : steps) {
    for (std::size_t c = 0; c < 3; ++c)
      value[c] += step.share * (values[at + step.stride + c] - values[at + c]);
    at += step.stride;
  }
  return value;
}

/// With four channels, it blends two tetrahedra along the first, as Little CMS does.
Triple LookUpInGrid(const ColorTable& table, const std::array<float, 4>& input) {
  const std::size_t channels = table.grid.size();
  const std::size_t first_walked = channels == 4 ? 1 : 0;
  std::array<GridStep, 4> steps{};
  std::size_t at = 0;
  for (std::size_t c = channels, stride = 3; c-- > 0; stride *= table.grid[c]) {
    assert(table.grid[c] >= 2 && input[c] >= 0 && input[c] <= 1);
    const float place = input[c] * static_cast<float>(table.grid[c] - 1);
    const std::size_t below = std::min(static_cast<std::size_t>(place), table.grid[c] - 2);
    at += below * stride;
    steps[c] = {place - static_cast<float>(below), stride};
    for (std::size_t i = c; i >= first_walked && i + 1 < steps.size() && steps[i].share < steps[i + 1].share;
         ++i)
      std::swap(steps[i], steps[i + 1]);
  }
  const std::span walked = std::span(steps).subspan(first_walked, channels - first_walked);
  Triple value = WalkCell(table.values, at, walked);
  if (first_walked == 0) return value;
  const Triple next = WalkCell(table.values, at + steps[0].stride, walked);
  for (std::size_t c = 0; c < 3; ++c) value[c] += steps[0].share * (next[c] - value[c]);
  return value;
}

Triple LabToXyz(const Triple& encoded, double scale) {
  const double y = (100 * scale * encoded[0] + 16) / 116;
  Triple xyz = {y + (255 * scale * encoded[1] - 128) / 500, y, y - (255 * scale * encoded[2] - 128) / 200};
  for (std::size_t c = 0; c < 3; ++c) {
    const double root = xyz[c];
    xyz[c] = kD50White[c] * (root > 6.0 / 29 ? root * root * root : 108.0 / 841 * (root - 4.0 / 29));
  }
  return xyz;
}

}  // namespace

Triple Transformed(const ColorMatrix& matrix, const Triple& color) {
  const auto row = [&](std::size_t r) {
    return matrix[r][0] * color[0] + matrix[r][1] * color[1] + matrix[r][2] * color[2];
  };
  return {row(0), row(1), row(2)};
}

double ToneCurve::operator()(double x) const {
  x = WithinUnit(x);
  if (samples.size() < 2)
    return WithinUnit(x >= knee ? Power(scale * x + offset, gamma) + lift : slope * x + floor);
  const double place = x * static_cast<double>(samples.size() - 1);
  const std::size_t below = std::min(static_cast<std::size_t>(place), samples.size() - 2);
  return WithinUnit(samples[below] +
                    (samples[below + 1] - samples[below]) * (place - static_cast<double>(below)));
}

ToneCurve SrgbCurve() {
  return {.gamma = 2.4, .scale = 1 / 1.055, .offset = 0.055 / 1.055, .slope = 1 / 12.92, .knee = 0.04045};
}

Triple ColorTable::operator()(const std::array<float, 4>& input) const {
  Triple value = values.empty() ? Triple{input[0], input[1], input[2]} : LookUpInGrid(*this, input);
  for (std::size_t c = 0; c < 3; ++c) value[c] = middle_curves[c](value[c]);
  value = Transformed(matrix, value);
  for (std::size_t c = 0; c < 3; ++c) value[c] = last_curves[c](value[c] + offset[c]);
  if (output != Output::kXyz) return LabToXyz(value, output == Output::kLegacyLab ? 65535.0 / 65280 : 1);
  for (double& each : value) each *= 65535.0 / 32768;
  return value;
}

ColorMatrix XyzToSrgb() {
  return InverseOf(AdaptedToD50(MatrixToXyz(kSrgbPrimaries)));
}

Result<ColorMatrix> MatrixToSrgb(const ColorMatrix& to_xyz) {
  const ColorMatrix matrix = ProductOf(XyzToSrgb(), AdaptedToD50(to_xyz));
  if (InverseOf(matrix) == ColorMatrix{})
    return Invalid("its red, green and blue are not three different colours");
  return matrix;
}

Result<ColorMatrix> MatrixToSrgb(const Chromaticities& primaries) {
  return MatrixToSrgb(MatrixToXyz(primaries));
}

}  // namespace galley
