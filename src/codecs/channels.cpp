#include "codecs/channels.h"

#include <cmath>

#include "codecs/samples.h"

namespace galley {
namespace {

/// `pow` differs between systems in its last bits, so x^2.4 is x^2 times a fifth root found by Newton's
/// method.
constexpr float SrgbToLight(double stored) {
  if (stored <= 0.04045 * 255) return static_cast<float>(stored / 255 / 12.92);
  const double x = (stored / 255 + 0.055) / 1.055;
  double root = 1;
  for (int i = 0; i < 24; ++i) root = (4 * root + x * x / (root * root * root * root)) / 5;
  return static_cast<float>(x * x * root);
}

constexpr std::array<float, 256> SrgbTable(double offset) {
  std::array<float, 256> table{};
  for (std::size_t i = 0; i < table.size(); ++i) table[i] = SrgbToLight(static_cast<double>(i) + offset);
  return table;
}

constexpr std::array<float, 256> kLightOfSrgb = SrgbTable(0);
constexpr std::array<float, 256> kLightAboveSrgb = SrgbTable(0.5);

/// A smooth function from 0 to 1, sampled finely enough that straight lines between the samples are within a
/// small part of a 16-bit step.
class SampledCurve {
 public:
  explicit SampledCurve(float (*function)(double)) {
    for (std::size_t i = 0; i < samples_.size(); ++i) samples_[i] = function(static_cast<double>(i) / kSteps);
  }

  float operator()(float x) const {
    const float place = x > 0 ? std::min(x, 1.0F) * kSteps : 0;
    const std::size_t below = std::min(static_cast<std::size_t>(place), kSteps - 1);
    return samples_[below] + (samples_[below + 1] - samples_[below]) * (place - static_cast<float>(below));
  }

 private:
  static constexpr std::size_t kSteps = 4096;
  std::array<float, kSteps + 1> samples_{};
};

/// Takes the square root of the light, in which the curve is nearly straight. The power 1/2.4 of the light is
/// the fifth power of its twelfth root.
float SrgbOfRoot(double root) {
  if (root * root <= 0.0031308) return static_cast<float>(12.92 * root * root);
  const double fourth = std::sqrt(root);
  double twelfth = 1;
  for (int i = 0; i < 8; ++i) twelfth = (2 * twelfth + fourth / (twelfth * twelfth)) / 3;
  return static_cast<float>(1.055 * fourth * twelfth * twelfth - 0.055);
}

}  // namespace

float ToLight(std::uint8_t stored, Transfer transfer) {
  return transfer == Transfer::kSrgb ? kLightOfSrgb[stored] : static_cast<float>(stored) / 255;
}

std::uint8_t ToStored(float light, Transfer transfer) {
  if (!(light > 0)) return 0;
  if (transfer == Transfer::kLinear) return static_cast<std::uint8_t>((std::min(light, 1.0F) * 510 + 1) / 2);
  std::size_t stored = 0;
  for (std::size_t step = 128; step > 0; step /= 2)
    stored += light >= kLightAboveSrgb[stored + step - 1] ? step : 0;
  return static_cast<std::uint8_t>(stored);
}

void ApplySwizzle(const Swizzle& swizzle, std::span<Pixel> pixels) {
  for (Pixel& pixel : pixels) {
    const std::uint64_t sources = pixel | std::uint64_t{255} << 40U;
    const auto from = [&](std::size_t c) {
      return static_cast<std::uint8_t>(sources >> (8 * static_cast<int>(swizzle[c])));
    };
    pixel = MakePixel(from(0), from(1), from(2), from(3));
  }
}

void ApplySwizzle(const Swizzle& swizzle, std::span<Light> pixels) {
  for (Light& pixel : pixels) {
    const std::array<float, 6> sources = {pixel[0], pixel[1], pixel[2], pixel[3], 0, 1};
    for (std::size_t c = 0; c < 4; ++c) pixel[c] = sources[static_cast<std::size_t>(swizzle[c])];
  }
}

void FlipGreen(std::span<Pixel> pixels) {
  for (Pixel& pixel : pixels) pixel ^= MakePixel(0, 255, 0, 0);
}

void FlipGreen(std::span<Light> pixels) {
  for (Light& pixel : pixels) pixel[1] = 1 - pixel[1];
}

void InvertColor(std::span<Pixel> pixels) {
  for (Pixel& pixel : pixels) pixel ^= MakePixel(255, 255, 255, 0);
}

void InvertColor(std::span<Light> pixels) {
  for (Light& pixel : pixels) {
    for (std::size_t c = 0; c < 3; ++c) pixel[c] = 1 - pixel[c];
  }
}

void ChangeTransfer(Transfer from, Transfer to, std::span<Light> pixels) {
  if (from == to) return;
  static const SampledCurve to_light([](double stored) { return SrgbToLight(255 * stored); });
  static const SampledCurve to_srgb(SrgbOfRoot);
  for (Light& pixel : pixels) {
    for (float& value : std::span(pixel).first(3))
      value = to == Transfer::kLinear ? to_light(value) : to_srgb(std::sqrt(std::max(value, 0.0F)));
  }
}

void Premultiply(Transfer transfer, std::span<Pixel> pixels) {
  for (Pixel& pixel : pixels) {
    const std::uint8_t alpha = ChannelOf(pixel, 3);
    const auto scaled = [&](int c) {
      return ToStored(ToLight(ChannelOf(pixel, c), transfer) * ToLight(alpha, Transfer::kLinear), transfer);
    };
    if (alpha != 255) pixel = MakePixel(scaled(0), scaled(1), scaled(2), alpha);
  }
}

void Premultiply(Transfer transfer, std::span<Light> pixels) {
  for (Light& pixel : pixels) {
    if (pixel[3] >= 1) continue;
    ChangeTransfer(transfer, Transfer::kLinear, {&pixel, 1});
    for (std::size_t c = 0; c < 3; ++c) pixel[c] *= pixel[3];
    ChangeTransfer(Transfer::kLinear, transfer, {&pixel, 1});
  }
}

FloatImage ToFloatImage(const Image& image) {
  FloatImage result(image.Size());
  LoadSamples({SampleCoding::kUnorm8, StoredChannels::kRgba}, image.View(), result.Pixels());
  return result;
}

FloatImage ToFloatImage(const HalfImage& image) {
  FloatImage result(image.Size());
  LoadSamples({SampleCoding::kHalf, StoredChannels::kRgba}, image.View(), result.Pixels());
  return result;
}

Image ToImage(const FloatImage& image) {
  Image result(image.Size());
  StoreSamples({SampleCoding::kUnorm8, StoredChannels::kRgba}, image.Pixels(),
               {reinterpret_cast<std::uint8_t*>(result.Pixels().data()), result.View().size()});
  return result;
}

HalfImage ToHalfImage(const FloatImage& image) {
  HalfImage result(image.Size());
  StoreLightAsHalves(image.Pixels(), result.Pixels());
  return result;
}

}  // namespace galley
