#include "codecs/channels.h"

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

void ApplySwizzle(const Swizzle& swizzle, std::span<HalfPixel> pixels) {
  for (HalfPixel& pixel : pixels) {
    const std::array<Half, 6> sources = {pixel[0], pixel[1], pixel[2], pixel[3], 0, kHalfOne};
    for (std::size_t c = 0; c < 4; ++c) pixel[c] = sources[static_cast<std::size_t>(swizzle[c])];
  }
}

void FlipGreen(std::span<Pixel> pixels) {
  for (Pixel& pixel : pixels) pixel ^= MakePixel(0, 255, 0, 0);
}

void FlipGreen(std::span<HalfPixel> pixels) {
  for (HalfPixel& pixel : pixels) pixel[1] = ToHalf(1 - FromHalf(pixel[1]));
}

void InvertColor(std::span<Pixel> pixels) {
  for (Pixel& pixel : pixels) pixel ^= MakePixel(255, 255, 255, 0);
}

void InvertColor(std::span<HalfPixel> pixels) {
  for (HalfPixel& pixel : pixels) {
    for (std::size_t c = 0; c < 3; ++c) pixel[c] = ToHalf(std::max(1 - FromHalf(pixel[c]), 0.0F));
  }
}

void Premultiply(std::span<Pixel> pixels) {
  for (Pixel& pixel : pixels) {
    const std::uint8_t alpha = ChannelOf(pixel, 3);
    const auto scaled = [&](int c) {
      return ToStored(kLightOfSrgb[ChannelOf(pixel, c)] * ToLight(alpha, Transfer::kLinear), Transfer::kSrgb);
    };
    if (alpha != 255) pixel = MakePixel(scaled(0), scaled(1), scaled(2), alpha);
  }
}

void Premultiply(std::span<HalfPixel> pixels) {
  for (HalfPixel& pixel : pixels) {
    for (std::size_t c = 0; c < 3; ++c) pixel[c] = ToHalf(FromHalf(pixel[c]) * FromHalf(pixel[3]));
  }
}

HalfImage ToHalfImage(const Image& image, Transfer transfer) {
  HalfImage result(image.Size());
  std::ranges::transform(image.Pixels(), result.Pixels().begin(), [&](Pixel pixel) {
    const auto light = [&](int c) {
      return ToLight(ChannelOf(pixel, c), c == 3 ? Transfer::kLinear : transfer);
    };
    return ToHalves({light(0), light(1), light(2), light(3)});
  });
  return result;
}

Image ToImage(const HalfImage& image, Transfer transfer) {
  Image result(image.Size());
  std::ranges::transform(image.Pixels(), result.Pixels().begin(), [&](const HalfPixel& pixel) {
    const auto stored = [&](std::size_t c) {
      return ToStored(FromHalf(pixel[c]), c == 3 ? Transfer::kLinear : transfer);
    };
    return MakePixel(stored(0), stored(1), stored(2), stored(3));
  });
  return result;
}

}  // namespace galley
