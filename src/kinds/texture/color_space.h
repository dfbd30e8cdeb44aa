// How the numbers in an image file relate to light.
#pragma once

#include <array>
#include <optional>
#include <vector>

#include "galley/result.h"

namespace galley {

using Triple = std::array<double, 3>;

/// Each triple is a row.
using ColorMatrix = std::array<Triple, 3>;
inline constexpr ColorMatrix kSameColors = {{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};

Triple Transformed(const ColorMatrix& matrix, const Triple& color);

/// A function from 0 to 1, in the most general form that an ICC profile has. The default is a straight line.
struct ToneCurve {
  /// From `knee` on, the curve is (scale * x + offset)^gamma + lift. Below, it is slope * x + floor.
  double gamma = 1;
  double scale = 1;
  double offset = 0;
  double slope = 0;
  double knee = 0;
  double lift = 0;
  double floor = 0;

  /// If there are two or more of these, they are the curve's values at even steps, and nothing else counts.
  std::vector<float> samples;

  /// Both `x` and the result are clipped to the range from 0 to 1.
  double operator()(double x) const;
};

ToneCurve SrgbCurve();

/// The part of a printer's or a scanner's profile that follows its input curves. Its members apply in order.
struct ColorTable {
  /// How the last stage's three values, each from 0 to 1, encode a colour.
  enum class Output : std::uint8_t { kXyz, kLab, kLegacyLab };

  std::vector<std::size_t> grid;  ///< The number of points for each channel. The last channel varies fastest.
  std::vector<float> values;      ///< Three for each point. There are none if the profile has no grid.
  std::array<ToneCurve, 3> middle_curves;
  ColorMatrix matrix = kSameColors;
  Triple offset{};
  std::array<ToneCurve, 3> last_curves;
  Output output = Output::kXyz;

  /// Returns CIE XYZ under D50. `input` has a value from 0 to 1 for each channel.
  Triple operator()(const std::array<float, 4>& input) const;
};

struct ColorSpace {
  std::vector<ToneCurve> curves;  ///< One for each channel: 1 for gray, 3 for RGB and 4 for CMYK.
  std::optional<ColorTable> table;
  ColorMatrix to_srgb = kSameColors;  ///< Takes the result of the curves or the table to linear sRGB.
};

/// The CIE x and y of red, green, blue and white.
using Chromaticities = std::array<std::array<double, 2>, 4>;
inline constexpr std::array<double, 2> kD65 = {0.3127, 0.3290};
inline constexpr Chromaticities kSrgbPrimaries = {{{0.64, 0.33}, {0.30, 0.60}, {0.15, 0.06}, kD65}};

/// These return the matrix to linear sRGB, which keeps white as white. They fail for primaries that span no
/// colours. The columns of `to_xyz` are red, green and blue.
Result<ColorMatrix> MatrixToSrgb(const Chromaticities& primaries);
Result<ColorMatrix> MatrixToSrgb(const ColorMatrix& to_xyz);

/// Returns the matrix from CIE XYZ under D50 to linear sRGB.
ColorMatrix XyzToSrgb();

}  // namespace galley
