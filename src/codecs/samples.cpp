// Each kernel is a plain loop over the function that converts one value. The compiler turns it into vector
// code for each target, so the conversions are written once and every target rounds alike.
#include "codecs/samples.h"

#include <cassert>
#include <cmath>

#include "base/byte_io.h"
#include "codecs/channels.h"
#include "codecs/dispatch.h"
#include "codecs/rgb9e5.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "codecs/samples.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace galley::HWY_NAMESPACE {
namespace {

/// Applies `convert` to `count` values. Neither array needs to be aligned.
template <typename From, typename Convert>
HWY_INLINE void ConvertEach(const void* HWY_RESTRICT in, std::size_t count, void* HWY_RESTRICT out,
                            Convert convert) {
  for (std::size_t i = 0; i < count; ++i) {
    From value;
    std::memcpy(&value, static_cast<const std::uint8_t*>(in) + i * sizeof(value), sizeof(value));
    const auto converted = convert(value);
    std::memcpy(static_cast<std::uint8_t*>(out) + i * sizeof(converted), &converted, sizeof(converted));
  }
}

HWY_INLINE std::uint16_t WithBytesSwapped(std::uint32_t sample) {
  return static_cast<std::uint16_t>(sample << 8U | sample >> 8U);
}

void StoreValues(SampleCoding coding, const Light* pixels, std::size_t pixel_count, void* out) {
  const auto store = [&](auto convert) { ConvertEach<float>(pixels, 4 * pixel_count, out, convert); };
  switch (coding) {
    case SampleCoding::kUnorm8:
      return store([](float value) { return static_cast<std::uint8_t>(ToUnorm(value, 255)); });
    case SampleCoding::kUnorm16:
      return store([](float value) { return static_cast<std::uint16_t>(ToUnorm(value, 65535)); });
    case SampleCoding::kBigEndianUnorm16:
      return store([](float value) { return WithBytesSwapped(ToUnorm(value, 65535)); });
    case SampleCoding::kHalf:
      return store([](float value) { return ToSignedHalf(value); });
    case SampleCoding::kFloat:
      return store([](float value) { return value; });
  }
}

void LoadValues(SampleCoding coding, const void* in, std::size_t pixel_count, Light* pixels) {
  const std::size_t count = 4 * pixel_count;
  switch (coding) {
    case SampleCoding::kUnorm8:
      return ConvertEach<std::uint8_t>(in, count, pixels, [](float sample) { return sample / 255; });
    case SampleCoding::kUnorm16:
      return ConvertEach<std::uint16_t>(in, count, pixels, [](float sample) { return sample / 65535; });
    case SampleCoding::kBigEndianUnorm16:
      return ConvertEach<std::uint16_t>(in, count, pixels, [](std::uint16_t sample) {
        return static_cast<float>(WithBytesSwapped(sample)) / 65535;
      });
    case SampleCoding::kHalf:
      return ConvertEach<Half>(in, count, pixels, [](Half half) { return FromSignedHalf(half); });
    case SampleCoding::kFloat:
      return ConvertEach<float>(in, count, pixels, [](float value) { return value; });
  }
}

void StoreSharedExponents(const Light* HWY_RESTRICT pixels, std::size_t count,
                          std::uint8_t* HWY_RESTRICT out) {
  for (std::size_t i = 0; i < count; ++i) {
    const std::uint32_t word = ToRgb9e5(pixels[i][0], pixels[i][1], pixels[i][2]);
    std::memcpy(out + 4 * i, &word, 4);
  }
}

void StoreDimmedHalves(const Light* HWY_RESTRICT pixels, std::size_t count, HalfPixel* HWY_RESTRICT out) {
  for (std::size_t i = 0; i < count; ++i) {
    const float scale = DimmingToFit(pixels[i][0], pixels[i][1], pixels[i][2], kLargestHalf);
    for (std::size_t c = 0; c < 3; ++c) out[i][c] = ToHalf(pixels[i][c] * scale);
    out[i][3] = ToHalf(pixels[i][3]);
  }
}

template <typename Test>
HWY_INLINE bool AllPass(std::span<const Light> pixels, Test test) {
  // A loop that can stop early is not vectorised, so this stops only between runs.
  constexpr std::size_t kRun = 256;
  for (std::size_t first = 0; first < pixels.size(); first += kRun) {
    const auto* bytes = reinterpret_cast<const std::uint8_t*>(&pixels[first]);
    unsigned failures = 0;
    for (std::size_t i = 0, count = 4 * std::min(kRun, pixels.size() - first); i < count; ++i) {
      float value;
      std::memcpy(&value, bytes + i * sizeof(value), sizeof(value));
      failures += test(value) ? 0U : 1U;
    }
    if (failures > 0) return false;
  }
  return true;
}

bool AllAreHalves(std::span<const Light> pixels) {
  return AllPass(pixels, [](float value) { return FromHalf(ToHalf(std::abs(value))) == std::abs(value); });
}

bool AllAre8Bits(std::span<const Light> pixels) {
  // A 16-bit sample that was widened from 8 bits is off by no more than a float's rounding.
  return AllPass(pixels, [](float value) {
    return std::abs(static_cast<float>(static_cast<int>(ToUnorm(value, 255))) / 255 - value) < 2e-7F;
  });
}

bool AllAreWithin(std::span<const Light> pixels, float least, float most) {
  return AllPass(pixels, [=](float value) { return value >= least && value <= most; });
}

}  // namespace
}  // namespace galley::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace galley {
namespace {

/// Pixels that lack channels pass through a buffer with all four, in runs of this many.
constexpr std::size_t kPixelsInRun = 256;

constexpr int kAbsent = -1;

/// For each kind of StoredChannels, the stored sample that red, green, blue and alpha load from.
constexpr std::array<std::array<int, 4>, 5> kSampleOfChannel = {{{0, kAbsent, kAbsent, kAbsent},
                                                                 {0, 1, kAbsent, kAbsent},
                                                                 {0, 0, 0, kAbsent},
                                                                 {0, 0, 0, 1},
                                                                 {0, 1, 2, kAbsent}}};

/// Copies `count` samples of `size` bytes, which lie `in_step` and `out_step` bytes apart.
void CopySpaced(std::size_t size, std::size_t count, const std::uint8_t* in, std::size_t in_step,
                std::uint8_t* out, std::size_t out_step) {
  const auto copy = [&](auto sample) {
    for (std::size_t i = 0; i < count; ++i) std::memcpy(out + i * out_step, in + i * in_step, sizeof(sample));
  };
  if (size == 1) return copy(std::uint8_t{});
  if (size == 2) return copy(std::uint16_t{});
  copy(std::uint32_t{});
}

}  // namespace

void StoreSamples(SampleFormat format, std::span<const Light> pixels, std::span<std::uint8_t> out) {
  assert(out.size() >= pixels.size() * format.PixelSize());
  const auto store = GALLEY_DISPATCH(StoreValues);
  if (format.channels == StoredChannels::kRgba)
    return store(format.coding, pixels.data(), pixels.size(), out.data());
  const std::size_t size = format.SampleSize();
  const std::array<int, 4>& samples = kSampleOfChannel[static_cast<std::size_t>(format.channels)];
  std::array<std::uint8_t, kPixelsInRun * sizeof(Light)> whole;
  for (std::size_t first = 0; first < pixels.size(); first += kPixelsInRun) {
    const std::size_t count = std::min(kPixelsInRun, pixels.size() - first);
    store(format.coding, &pixels[first], count, whole.data());
    for (std::size_t sample = 0; sample < format.ChannelCount(); ++sample) {
      const auto channel =
          static_cast<std::size_t>(std::ranges::find(samples, static_cast<int>(sample)) - samples.begin());
      CopySpaced(size, count, &whole[channel * size], 4 * size,
                 &out[first * format.PixelSize() + sample * size], format.PixelSize());
    }
  }
}

void LoadSamples(SampleFormat format, ByteSpan stored, std::span<Light> pixels) {
  assert(stored.size() >= pixels.size() * format.PixelSize());
  const auto load = GALLEY_DISPATCH(LoadValues);
  if (format.channels == StoredChannels::kRgba)
    return load(format.coding, stored.data(), pixels.size(), pixels.data());
  const std::size_t size = format.SampleSize();
  const std::array<int, 4>& samples = kSampleOfChannel[static_cast<std::size_t>(format.channels)];
  // The buffer starts as opaque black, which the absent channels then keep.
  std::array<std::uint8_t, kPixelsInRun * sizeof(Light)> whole;
  std::array<Light, kPixelsInRun> black;
  const std::size_t most = std::min(kPixelsInRun, pixels.size());
  std::fill_n(black.begin(), most, Light{0, 0, 0, 1});
  StoreSamples({format.coding, StoredChannels::kRgba}, std::span(black).first(most), whole);
  for (std::size_t first = 0; first < pixels.size(); first += kPixelsInRun) {
    const std::size_t count = std::min(kPixelsInRun, pixels.size() - first);
    for (std::size_t channel = 0; channel < 4; ++channel) {
      if (samples[channel] == kAbsent) continue;
      CopySpaced(size, count,
                 &stored[first * format.PixelSize() + static_cast<std::size_t>(samples[channel]) * size],
                 format.PixelSize(), &whole[channel * size], 4 * size);
    }
    load(format.coding, whole.data(), count, &pixels[first]);
  }
}

void StoreRgb9e5(std::span<const Light> pixels, std::span<std::uint8_t> out) {
  assert(out.size() >= 4 * pixels.size());
  GALLEY_DISPATCH(StoreSharedExponents)(pixels.data(), pixels.size(), out.data());
}

void LoadRgb9e5(ByteSpan stored, std::span<Light> pixels) {
  assert(stored.size() >= 4 * pixels.size());
  for (std::size_t i = 0; i < pixels.size(); ++i)
    pixels[i] = FromRgb9e5(LoadAt<std::uint32_t>(stored, 4 * i));
}

void StoreLightAsHalves(std::span<const Light> pixels, std::span<HalfPixel> out) {
  assert(out.size() >= pixels.size());
  GALLEY_DISPATCH(StoreDimmedHalves)(pixels.data(), pixels.size(), out.data());
}

bool AreAllHalves(std::span<const Light> pixels) {
  return GALLEY_DISPATCH(AllAreHalves)(pixels);
}

bool AreAll8Bits(std::span<const Light> pixels) {
  return GALLEY_DISPATCH(AllAre8Bits)(pixels);
}

bool AreAllWithin(std::span<const Light> pixels, float least, float most) {
  return GALLEY_DISPATCH(AllAreWithin)(pixels, least, most);
}

}  // namespace galley
#endif
