#include "kinds/texture/plain_formats.h"

#include <cmath>

#include "base/byte_io.h"
#include "codecs/channels.h"

namespace galley {
namespace {

// RGB9E5 has three mantissas of 9 bits, and above them one exponent, by which a mantissa counts in units of
// 2^(e - 24).
constexpr float kLargestRgb9e5 = 65408;
constexpr int kRgb9e5Bias = 24;

std::uint32_t ToRgb9e5(const Light& light) {
  const auto clamped = [&](std::size_t c) {
    return light[c] > 0 ? double{std::min(light[c], kLargestRgb9e5)} : 0;
  };
  const double largest = std::max({clamped(0), clamped(1), clamped(2), 0x1p-16});
  int exponent = std::ilogb(largest) + kRgb9e5Bias - 8;
  const auto mantissa = [&](double value) {
    return static_cast<std::uint32_t>(std::ldexp(value, kRgb9e5Bias + 1 - exponent) + 1) / 2;
  };
  if (mantissa(largest) == 512) ++exponent;
  return mantissa(clamped(0)) | mantissa(clamped(1)) << 9U | mantissa(clamped(2)) << 18U |
         static_cast<std::uint32_t>(exponent) << 27U;
}

Light FromRgb9e5(std::uint32_t word) {
  const auto value = [&](unsigned c) {
    return std::ldexp(static_cast<float>(word >> 9 * c & 511U), static_cast<int>(word >> 27U) - kRgb9e5Bias);
  };
  return {value(0), value(1), value(2), 1};
}

/// Calls `visit` with the two functions that store and load one sample of `format`.
void WithSampleCoding(const TextureFormatInfo& format, const auto& visit) {
  if (format.TypeSize() == 4)
    return visit([](float value) { return value; }, [](float value) { return value; });
  if (format.is_float) return visit(ToSignedHalf, FromSignedHalf);
  if (format.TypeSize() == 2) {
    return visit([](float value) { return static_cast<std::uint16_t>(ToUnorm(value, 65535)); },
                 [](std::uint16_t stored) { return static_cast<float>(stored) / 65535; });
  }
  visit([](float value) { return static_cast<std::uint8_t>(ToUnorm(value, 255)); },
        [](std::uint8_t stored) { return static_cast<float>(stored) / 255; });
}

}  // namespace

void StorePlainPixels(const TextureFormatInfo& format, std::span<const Light> pixels,
                      std::span<std::uint8_t> out) {
  assert(format.block_side == 1 && out.size() == pixels.size() * format.block_size);
  std::uint8_t* next = out.data();
  const auto put = [&](auto stored) {
    std::memcpy(next, &stored, sizeof(stored));
    next += sizeof(stored);
  };
  if (format.format == TextureFormat::kRgb9e5) {
    for (const Light& pixel : pixels) put(ToRgb9e5(pixel));
    return;
  }
  WithSampleCoding(format, [&](const auto& store, const auto& /*load*/) {
    for (const Light& pixel : pixels) {
      for (const float value : std::span(pixel).first(format.samples)) put(store(value));
    }
  });
}

void LoadPlainPixels(const TextureFormatInfo& format, ByteSpan stored, std::span<Light> out) {
  assert(format.block_side == 1 && stored.size() >= out.size() * format.block_size);
  if (format.format == TextureFormat::kRgb9e5) {
    for (std::size_t i = 0; i < out.size(); ++i) out[i] = FromRgb9e5(LoadAt<std::uint32_t>(stored, 4 * i));
    return;
  }
  WithSampleCoding(format, [&](const auto& store, const auto& load) {
    using Sample = decltype(store(0.0F));
    for (std::size_t at = 0; Light & pixel : out) {
      pixel = {0, 0, 0, 1};
      for (float& value : std::span(pixel).first(format.samples))
        value = load(LoadAt<Sample>(stored, sizeof(Sample) * at++));
    }
  });
}

}  // namespace galley
