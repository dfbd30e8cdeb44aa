#include "kinds/texture/float_color.h"

#include <cassert>
#include <cmath>
#include <limits>

#include "base/try.h"
#include "kinds/texture/color_space.h"
#include "kinds/texture/image_readers.h"
#include "kinds/texture/radiance_reader.h"

namespace galley {
namespace float_color {
namespace {

/// Dividing by less alpha than this would only magnify rounding.
constexpr float kLeastAlpha = 0x1p-14F;

Result<ColorMatrix> MatrixOf(const std::array<float, 8>& stated) {
  Chromaticities primaries{};
  bool is_srgb = true;
  for (std::size_t i = 0; i < stated.size(); ++i) {
    primaries[i / 2][i % 2] = stated[i];
    is_srgb = is_srgb && std::abs(stated[i] - kSrgbPrimaries[i / 2][i % 2]) < 1e-3;
  }
  if (is_srgb || primaries == Chromaticities{}) return kSameColors;
  const Chromaticities xyz = {{{1, 0}, {0, 1}, {0, 0}, primaries[3]}};
  if (primaries != xyz) return MatrixToSrgb(primaries);

  // OpenEXR marks a picture of X, Y and Z by these primaries. Its white says nothing about the scene, so the
  // colours are not adapted to it.
  GALLEY_ASSIGN(ColorMatrix matrix, MatrixToSrgb(Chromaticities{xyz[0], xyz[1], xyz[2], kD65}));
  const auto [x, y] = kD65;
  for (Triple& row : matrix) row = {row[0] * y / x, row[1], row[2] * y / (1 - x - y)};
  return matrix;
}

class Conversion final : public ColorConversion {
 public:
  Conversion(const ColorMatrix& matrix, bool is_premultiplied)
      : matrix_(matrix), is_premultiplied_(is_premultiplied) {}

  void Apply(std::span<Pixel> /*pixels*/) const override { assert(false && "the picture holds floats"); }

  void Apply(std::span<Light> pixels) const override {
    const auto clipped = [](double value) {
      return static_cast<float>(std::clamp<double>(value, 0, std::numeric_limits<float>::max()));
    };
    for (Light& pixel : pixels) {
      const double alpha = is_premultiplied_ && pixel[3] >= kLeastAlpha ? std::min(pixel[3], 1.0F) : 1;
      const Triple color = Transformed(matrix_, {pixel[0], pixel[1], pixel[2]});
      pixel = {clipped(color[0] / alpha), clipped(color[1] / alpha), clipped(color[2] / alpha), pixel[3]};
    }
  }

 private:
  ColorMatrix matrix_;
  bool is_premultiplied_;
};

Result<std::unique_ptr<ColorConversion>> MakeConversion(const FloatColorSpace& space) {
  const Result<ColorMatrix> matrix = MatrixOf(space.chromaticities);
  if (!matrix) {
    return Invalid(
        "the image's chromaticities describe no colour space, so its colours are taken as they are",
        "save it again from an image editor");
  }
  if (*matrix == kSameColors && !space.is_premultiplied) return std::unique_ptr<ColorConversion>();
  return std::unique_ptr<ColorConversion>(std::make_unique<Conversion>(*matrix, space.is_premultiplied));
}

}  // namespace
}  // namespace float_color

bool HasFloatColorSpace(ByteSpan image_file) {
  return LooksLikePlain(image_file) || LooksLikeRadiance(image_file);
}

Result<std::unique_ptr<ColorConversion>> FindFloatConversion(ByteSpan image_file) {
  assert(HasFloatColorSpace(image_file));
  return float_color::MakeConversion(LooksLikePlain(image_file) ? DescribePlain(image_file).color_space
                                                                : RadianceColorSpace(image_file));
}

}  // namespace galley
