#include "kinds/texture/color_profile.h"

#include <cassert>
#include <cmath>
#include <limits>

#include "base/try.h"
#include "kinds/texture/float_color.h"
#include "kinds/texture/picture_runs.h"
#include "kinds/texture/stated_color.h"

namespace galley {
namespace color_profile {
namespace {

/// The many profiles that are meant as sRGB differ from it by up to these amounts: in an element of their
/// matrix, and in levels of 8 bits.
constexpr double kMatrixTolerance = 0.004;
constexpr int kLevelTolerance = 2;

bool HasSrgbPrimaries(const ColorSpace& space) {
  for (std::size_t i = 0; i < 9; ++i) {
    if (std::abs(space.to_srgb[i / 3][i % 3] - kSameColors[i / 3][i % 3]) > kMatrixTolerance) return false;
  }
  return true;
}

bool IsNearLevel(double light, int level) {
  return std::abs(ToStored(static_cast<float>(light), Transfer::kSrgb) - level) <= kLevelTolerance;
}

bool IsSrgbCurve(const ToneCurve& curve) {
  for (int level = 0; level <= 255; level += 15) {
    if (!IsNearLevel(curve(level / 255.0), level)) return false;
  }
  return true;
}

/// Rounds light to 8 bits of sRGB with one look-up.
class SrgbEncoder {
 public:
  SrgbEncoder() {
    for (std::size_t i = 0; i < levels_.size(); ++i)
      levels_[i] = ToStored(static_cast<float>(i) / kSteps, Transfer::kSrgb);
  }

  /// `light` is from 0 to 1.
  std::uint32_t operator()(float light) const {
    return levels_[static_cast<std::uint32_t>(light * (2 * kSteps) + 1) / 2];
  }

 private:
  static constexpr std::uint32_t kSteps = 1U << 15U;
  std::array<std::uint8_t, kSteps + 1> levels_{};
};

/// Converts floats, which are linear light whatever curves their profile has.
class PrimariesConversion final : public ColorConversion {
 public:
  explicit PrimariesConversion(const ColorMatrix& to_srgb) : to_srgb_(to_srgb) {}

  void Apply(std::span<Pixel> /*pixels*/) const override { assert(false && "the picture holds floats"); }

  void Apply(std::span<Light> pixels) const override {
    for (Light& pixel : pixels) {
      const Triple color = Transformed(to_srgb_, {pixel[0], pixel[1], pixel[2]});
      for (std::size_t c = 0; c < 3; ++c)
        pixel[c] = static_cast<float>(std::clamp<double>(color[c], 0, std::numeric_limits<float>::max()));
    }
  }

 private:
  ColorMatrix to_srgb_;
};

/// Converts integers. Every curve is sampled beforehand, so that a pixel takes only look-ups and sums.
class ProfileConversion final : public ColorConversion {
 public:
  ProfileConversion(ColorSpace space, SampleType samples)
      : space_(std::move(space)), samples_per_level_(samples == SampleType::k8Bits ? 1 : 16) {
    has_inks_ = space_.curves.size() == 4;
    if (HasSrgbPrimaries(space_)) space_.to_srgb = kSameColors;
    space_.curves.resize(4, ToneCurve(space_.curves.front()));
    for (ToneCurve& curve : space_.curves) curve = Sampled(curve, 255 * samples_per_level_);
    if (!space_.table) return;
    for (auto* curves : {&space_.table->middle_curves, &space_.table->last_curves}) {
      for (ToneCurve& curve : *curves) {
        if (curve.samples.empty()) curve = Sampled(curve, 4096);
      }
    }
    // The darkest colour of a print is gray. It is stretched to black, as image editors do by default.
    const std::uint32_t darkest = has_inks_ ? ~0U : 0U;
    black_ = std::clamp((*space_.table)(ThroughCurves(darkest))[1], 0.0, kLightestBlack);
  }

  void Apply(std::span<Pixel> pixels) const override {
    static const SrgbEncoder encode;
    for (Pixel& pixel : pixels) {
      const Light light = ToSrgbLight(ThroughCurves(pixel));
      pixel = MakePixel(encode(light[0]), encode(light[1]), encode(light[2]),
                        has_inks_ ? 255 : ChannelOf(pixel, 3));
    }
  }

  void Apply(std::span<Light> pixels) const override {
    for (Light& pixel : pixels) {
      const float alpha = has_inks_ ? 1 : pixel[3];
      for (std::size_t c = 0; c < 4; ++c) pixel[c] = static_cast<float>(space_.curves[c](pixel[c]));
      pixel = ToSrgbLight(pixel);
      pixel[3] = alpha;
    }
    ChangeTransfer(Transfer::kLinear, Transfer::kSrgb, pixels);
  }

 private:
  static constexpr double kLightestBlack = 0.18;

  static ToneCurve Sampled(const ToneCurve& curve, std::size_t steps) {
    ToneCurve sampled{.samples = std::vector<float>(steps + 1)};
    for (std::size_t i = 0; i <= steps; ++i)
      sampled.samples[i] = static_cast<float>(curve(static_cast<double>(i) / static_cast<double>(steps)));
    return sampled;
  }

  Light ThroughCurves(Pixel pixel) const {
    const auto value = [&](std::size_t c) {
      return space_.curves[c].samples[samples_per_level_ * ChannelOf(pixel, static_cast<int>(c))];
    };
    return {value(0), value(1), value(2), value(3)};
  }

  Light ToSrgbLight(const Light& values) const {
    Triple color = Transformed(
        space_.to_srgb, space_.table ? (*space_.table)(values) : Triple{values[0], values[1], values[2]});
    if (black_ > 0) {
      for (double& value : color) value = (value - black_) / (1 - black_);
    }
    const auto clipped = [&](std::size_t c) { return static_cast<float>(std::clamp(color[c], 0.0, 1.0)); };
    return {clipped(0), clipped(1), clipped(2), 1};
  }

  ColorSpace space_;
  std::size_t samples_per_level_;  ///< The samples of an input curve from one 8-bit level to the next.
  bool has_inks_ = false;
  double black_ = 0;  ///< The luminance of the darkest colour in a table.
};

/// Each ink takes away its share of one primary, and black its share of all three.
class IdealInks final : public ColorConversion {
 public:
  void Apply(std::span<Pixel> pixels) const override {
    for (Pixel& pixel : pixels) {
      const auto left = [&](int c) {
        return (std::uint32_t{ChannelOf(~pixel, c)} * ChannelOf(~pixel, 3) + 127) / 255;
      };
      pixel = MakePixel(left(0), left(1), left(2));
    }
  }

  void Apply(std::span<Light> pixels) const override {
    for (Light& pixel : pixels) {
      const auto left = [&](std::size_t c) { return (1 - pixel[c]) * (1 - pixel[3]); };
      pixel = {left(0), left(1), left(2), 1};
    }
  }
};

/// Tries a conversion on a grid of colours, or of grays. The grid stays clear of zero, where sRGB is so steep
/// that the rounding in any table shows.
bool ChangesColors(const ColorConversion& conversion, bool is_gray) {
  constexpr std::array<std::uint32_t, 4> kLevels = {48, 112, 176, 240};
  std::array<Pixel, 64> before{};
  for (std::size_t i = 0; i < before.size(); ++i)
    before[i] =
        MakePixel(kLevels[i % 4], kLevels[(is_gray ? i : i / 4) % 4], kLevels[is_gray ? i % 4 : i / 16]);
  std::array<Pixel, 64> after = before;
  conversion.Apply(after);
  for (std::size_t i = 0; i < 3 * before.size(); ++i) {
    const auto channel = static_cast<int>(i % 3);
    if (std::abs(ChannelOf(after[i / 3], channel) - ChannelOf(before[i / 3], channel)) > kLevelTolerance)
      return true;
  }
  return false;
}

Result<std::unique_ptr<ColorConversion>> ConversionFrom(StatedColor stated, SampleType samples) {
  std::unique_ptr<ColorConversion> conversion;
  // The decoder of a CMYK file has applied its profile.
  if (!stated.space || stated.channels == 4) return conversion;
  ColorSpace& space = *stated.space;
  const bool has_table = space.table.has_value();
  if (samples == SampleType::kFloat) {
    if (has_table && stated.channels > 1) return Unsupported("it is a table, which cannot convert floats");
    if (!has_table && !HasSrgbPrimaries(space))
      conversion = std::make_unique<PrimariesConversion>(space.to_srgb);
  } else if (has_table || !HasSrgbPrimaries(space) || !std::ranges::all_of(space.curves, IsSrgbCurve)) {
    conversion = std::make_unique<ProfileConversion>(std::move(space), samples);
    if (has_table && !ChangesColors(*conversion, stated.channels == 1)) conversion.reset();
  }
  return conversion;
}

}  // namespace
}  // namespace color_profile

Result<std::unique_ptr<ColorConversion>> FindColorConversion(ByteSpan image_file) {
  if (HasFloatColorSpace(image_file)) return FindFloatConversion(image_file);
  // Whoever decodes the file reports a header that cannot be read.
  const Result<ImageHeader> header = ReadImageHeader(image_file);
  if (!header) return std::unique_ptr<ColorConversion>();
  Result<StatedColor> stated = FindStatedColor(image_file);
  Result<std::unique_ptr<ColorConversion>> conversion =
      stated ? color_profile::ConversionFrom(*std::move(stated), header->samples) : stated.GetError();
  if (conversion) return conversion;
  return Error{
      conversion.GetError().code,
      "the image's colour profile is not applied, because " + conversion.GetError().message,
      "convert the image to sRGB in an image editor; if it looks right as it is, set color_profile = false"};
}

std::unique_ptr<ColorConversion> FindInkConversion(ByteSpan image_file) {
  Result<StatedColor> stated = FindStatedColor(image_file);
  if (!stated || !stated->space || stated->channels != 4) return std::make_unique<color_profile::IdealInks>();
  return std::make_unique<color_profile::ProfileConversion>(*std::move(stated->space), SampleType::k16Bits);
}

Result<Image> DecodeColorImage(ByteSpan image_file, JobContext& context, AlphaReading alpha) {
  const Result<std::unique_ptr<ColorConversion>> conversion = FindColorConversion(image_file);
  if (!conversion) context.Warn(conversion.GetError().message, conversion.GetError().help);
  if (!conversion || !*conversion) return DecodeImage(image_file, context, alpha);

  const auto convert = [&](auto pixels) { (*conversion)->Apply(pixels); };
  GALLEY_ASSIGN(const ImageHeader header, ReadImageHeader(image_file));
  if (header.samples == SampleType::k8Bits) {
    GALLEY_ASSIGN(Image image, DecodeImage(image_file, context, alpha));
    ForEachRun(image.Pixels(), context, convert);
    return image;
  }
  GALLEY_ASSIGN(FloatImage wide, DecodeFloatImage(image_file, context, alpha));
  ForEachRun(wide.Pixels(), context, convert);
  if (header.samples == SampleType::kFloat) ChangeTransfer(Transfer::kLinear, Transfer::kSrgb, wide.Pixels());
  return ToImage(wide);
}

}  // namespace galley
