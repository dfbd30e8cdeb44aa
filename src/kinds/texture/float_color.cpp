#include "kinds/texture/float_color.h"

#include <cassert>
#include <limits>

#include "base/try.h"
#include "geometry/affine.h"
#include "kinds/texture/image_readers.h"
#include "kinds/texture/radiance_reader.h"

namespace galley {
namespace float_color {
namespace {

using Chromaticities = std::array<float, 8>;

constexpr Chromaticities kSrgb = {0.64F, 0.33F, 0.3F, 0.6F, 0.15F, 0.06F, 0.3127F, 0.329F};

/// Dividing by less alpha than this would only magnify rounding.
constexpr float kLeastAlpha = 0x1p-14F;

/// Returns X, Y and Z, up to a scale, of the primary or the white with that index.
Vector Tristimulus(const Chromaticities& space, std::size_t index) {
  const double x = space[2 * index];
  const double y = space[2 * index + 1];
  return {x, y, 1 - x - y};
}

Vector WhiteOf(const Chromaticities& space) {
  return Tristimulus(space, 3) * (1 / double{space[7]});
}

/// Scales each primary so that the three add up to the white.
std::optional<Affine> ToXyz(const Chromaticities& space) {
  const Affine primaries{Tristimulus(space, 0), Tristimulus(space, 1), Tristimulus(space, 2)};
  const std::optional<Affine> inverse = primaries.Inverse();
  if (!inverse || !(space[7] > 0)) return std::nullopt;
  const Vector shares = inverse->Direction(WhiteOf(space));
  return Affine{primaries.x * shares.x, primaries.y * shares.y, primaries.z * shares.z};
}

/// Bradford's adaptation, which scales the responses of the eye's cones so that one white becomes the other.
Affine Adaptation(Vector from_white, Vector to_white) {
  const Affine cones{{0.8951, -0.7502, 0.0389}, {0.2664, 1.7135, -0.0685}, {-0.1614, 0.0367, 1.0296}};
  const Vector from = cones.Direction(from_white);
  const Vector to = cones.Direction(to_white);
  const Affine scaling{{to.x / from.x, 0, 0}, {0, to.y / from.y, 0}, {0, 0, to.z / from.z}};
  return cones.Inverse().value_or(Affine()) * scaling * cones;
}

std::optional<Affine> ToSrgbPrimaries(const Chromaticities& space) {
  const std::optional<Affine> to_xyz = ToXyz(space);
  if (!to_xyz) return std::nullopt;
  const Affine from_xyz = ToXyz(kSrgb).value_or(Affine()).Inverse().value_or(Affine());
  // OpenEXR marks a picture of X, Y and Z by these primaries, and its white then says nothing about the
  // scene.
  const bool is_xyz = std::ranges::equal(std::span(space).first(6), std::array<float, 6>{1, 0, 0, 1, 0, 0});
  const Affine whole = from_xyz * (is_xyz ? Affine() : Adaptation(WhiteOf(space), WhiteOf(kSrgb))) * *to_xyz;
  return whole.Inverse() ? std::optional(whole) : std::nullopt;
}

class Conversion final : public ColorConversion {
 public:
  Conversion(const Affine& matrix, bool is_premultiplied)
      : matrix_(matrix), is_premultiplied_(is_premultiplied) {}

  void Apply(std::span<Pixel> /*pixels*/) const override { assert(false && "the picture holds floats"); }

  void Apply(std::span<Light> pixels) const override {
    const auto clipped = [](double value) {
      return static_cast<float>(std::clamp<double>(value, 0, std::numeric_limits<float>::max()));
    };
    for (Light& pixel : pixels) {
      const double alpha = is_premultiplied_ && pixel[3] >= kLeastAlpha ? std::min(pixel[3], 1.0F) : 1;
      const Vector color = matrix_.Direction({pixel[0], pixel[1], pixel[2]});
      pixel = {clipped(color.x / alpha), clipped(color.y / alpha), clipped(color.z / alpha), pixel[3]};
    }
  }

 private:
  Affine matrix_;
  bool is_premultiplied_;
};

Result<std::unique_ptr<ColorConversion>> MakeConversion(const FloatColorSpace& space) {
  const bool has_own_primaries = space.chromaticities != Chromaticities{} &&
                                 !std::ranges::equal(space.chromaticities, kSrgb, [](float a, float b) {
                                   return std::abs(a - b) < 1e-3F;
                                 });
  if (!has_own_primaries && !space.is_premultiplied) return std::unique_ptr<ColorConversion>();
  const std::optional<Affine> matrix = has_own_primaries ? ToSrgbPrimaries(space.chromaticities) : Affine();
  if (!matrix) {
    return Invalid(
        "the image's chromaticities describe no colour space, so its colours are taken as they are",
        "save it again from an image editor");
  }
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
