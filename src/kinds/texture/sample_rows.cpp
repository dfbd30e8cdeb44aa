#include "kinds/texture/sample_rows.h"

#include <cassert>
#include <cmath>
#include <limits>

namespace galley {
namespace {

std::uint64_t StoredSample(ByteSpan row, std::size_t index, const SampleLayout& layout) {
  std::uint64_t value = 0;
  if (layout.bits % 8 == 0) {
    const std::size_t size = layout.bits / 8;
    for (std::size_t i = 0; i < size; ++i)
      value = value << 8U | row[index * size + (layout.is_big_endian ? i : size - 1 - i)];
    return value;
  }
  const std::size_t end = (index + 1) * layout.bits;
  for (std::size_t at = index * layout.bits / 8; at < (end + 7) / 8; ++at) value = value << 8U | row[at];
  return value >> (8 - end % 8) % 8 & ((std::uint64_t{1} << layout.bits) - 1);
}

float FloatSample(std::uint64_t stored, unsigned bits) {
  if (bits == 32) return std::bit_cast<float>(static_cast<std::uint32_t>(stored));
  if (bits < 32)
    return SmallFloat(static_cast<std::uint32_t>(stored), bits == 16 ? 5 : 7, bits == 16 ? 10 : 16);
  const auto wide = std::bit_cast<double>(stored);
  constexpr float kEndless = std::numeric_limits<float>::infinity();
  if (std::abs(wide) > std::numeric_limits<float>::max()) return wide > 0 ? kEndless : -kEndless;
  return static_cast<float>(wide);
}

/// Calls `take` with the number and the value of each of the first `count` samples of `run`.
void ForEachSample(const SampleRun& run, const SampleLayout& layout, std::size_t count, const auto& take) {
  const auto each = [&](const auto& value_at) {
    for (std::size_t x = 0; x < count; ++x) take(x, value_at(run.first + x * run.step));
  };
  const auto stored = [&](std::size_t index) { return StoredSample(run.row, index, layout); };
  if (layout.number == SampleNumber::kFloat)
    return each([&](std::size_t index) { return FloatSample(stored(index), layout.bits); });
  assert(layout.bits >= 1 && layout.bits <= 32);
  const std::int64_t half = std::int64_t{1} << (layout.bits - 1);
  if (layout.number == SampleNumber::kSigned)
    return each([&](std::size_t index) {
      return static_cast<float>((static_cast<std::int64_t>(stored(index)) ^ half) - half);
    });
  if (layout.bits == 8)
    return each([&](std::size_t index) { return static_cast<float>(run.row[index]) / 255; });
  const auto largest = static_cast<float>(2 * half - 1);
  each([&](std::size_t index) { return static_cast<float>(stored(index)) / largest; });
}

/// Uses the coefficients of ITU-R BT.601 over the full range, as JPEG does.
Light YCbCrToRgb(const Light& stored) {
  const float blue = stored[1] - 128.0F / 255;
  const float red = stored[2] - 128.0F / 255;
  const auto clipped = [&](float change) { return std::clamp(stored[0] + change, 0.0F, 1.0F); };
  return {clipped(1.402F * red), clipped(-0.344136F * blue - 0.714136F * red), clipped(1.772F * blue), 1};
}

}  // namespace

float SmallFloat(std::uint32_t bits, unsigned exponent_bits, unsigned mantissa_bits) {
  const std::uint32_t mantissa = bits & ((1U << mantissa_bits) - 1);
  const std::uint32_t last_exponent = (1U << exponent_bits) - 1;
  const std::uint32_t exponent = bits >> mantissa_bits & last_exponent;
  const std::uint32_t rebased = exponent == last_exponent ? 255 : exponent + 127 - last_exponent / 2;
  const float size = exponent == 0 ? std::ldexp(static_cast<float>(mantissa),
                                                1 - static_cast<int>(last_exponent / 2 + mantissa_bits))
                                   : std::bit_cast<float>(rebased << 23U | mantissa << (23 - mantissa_bits));
  return (bits >> (exponent_bits + mantissa_bits) & 1U) != 0 ? -size : size;
}

SampleType SampleLayout::Samples() const {
  // Gray of more than 16 bits is taken for measurements, which need the precision of floats.
  if (number != SampleNumber::kUnsigned || (bits > 16 && model == ColorModel::kGray))
    return SampleType::kFloat;
  return bits > 8 && model != ColorModel::kPalette ? SampleType::k16Bits : SampleType::k8Bits;
}

RowComposer::RowComposer(ByteSpan file, const SampleLayout& layout, AlphaReading alpha)
    : layout_(layout),
      takes_spare_(alpha == AlphaReading::kStored && layout.spare),
      channels_(layout.Colors()),
      inks_(layout.model == ColorModel::kInks ? FindInkConversion(file) : nullptr) {
  for (std::size_t c = 0; c < channels_.size(); ++c) channels_[c] = c;
  if (layout.transparency) channels_.push_back(*layout.transparency);
  if (layout.spare) channels_.push_back(*layout.spare);
}

void RowComposer::Compose(std::span<const SampleRun> runs, std::span<Pixel> out) {
  const bool is_plain = layout_.bits == 8 && layout_.number == SampleNumber::kUnsigned &&
                        (layout_.model == ColorModel::kRgb || layout_.model == ColorModel::kGray) &&
                        !layout_.is_inverted && layout_.matte == Matte::kNone && !layout_.spare;
  if (!is_plain) {
    std::vector<Light> wide(out.size());
    Compose(runs, wide);
    std::ranges::transform(wide, out.begin(), [](const Light& pixel) { return ToPixel(pixel); });
    return;
  }
  std::ranges::fill(out, MakePixel(0, 0, 0, layout_.transparency ? 0 : 255));
  for (std::size_t c = 0; c < runs.size(); ++c) {
    const Pixel spread = c == layout_.Colors()   ? MakePixel(0, 0, 0, 1)
                         : layout_.Colors() == 1 ? MakePixel(1, 1, 1, 0)
                                                 : 1U << 8 * c;
    const SampleRun run = runs[c];
    for (std::size_t x = 0; x < out.size(); ++x) out[x] |= run.row[run.first + x * run.step] * spread;
  }
}

void RowComposer::Compose(std::span<const SampleRun> runs, std::span<Light> out) {
  assert(runs.size() == channels_.size());
  std::vector<float> opacity(out.size(), 1);
  if (layout_.transparency)
    ForEachSample(runs[layout_.Colors()], layout_, out.size(),
                  [&](std::size_t x, float value) { opacity[x] = value; });
  ComposeColor(runs, opacity, out);
  for (std::size_t x = 0; x < out.size(); ++x) out[x][3] *= opacity[x];
  if (!layout_.spare) return;

  bool has_light = false;
  bool has_dark = false;
  ForEachSample(runs.back(), layout_, out.size(), [&](std::size_t x, float value) {
    if (takes_spare_) out[x][3] = value;
    has_light |= value != 0;
    has_dark |= value != 1;
  });
  if (has_light) spare_has_light_ = true;
  if (has_dark) spare_has_dark_ = true;
}

void RowComposer::ComposeColor(std::span<const SampleRun> runs, std::span<const float> opacity,
                               std::span<Light> out) const {
  const float matte = layout_.matte == Matte::kWhite ? 1 : 0;
  const bool is_bounded = layout_.number == SampleNumber::kUnsigned;
  std::ranges::fill(out, Light{0, 0, 0, 1});
  for (std::size_t c = 0; c < layout_.Colors(); ++c) {
    ForEachSample(runs[c], layout_, out.size(), [&](std::size_t x, float value) {
      if (layout_.matte != Matte::kNone && opacity[x] > 0 && opacity[x] < 1) {
        value = std::max((value - matte) / opacity[x] + matte, std::min(value, 0.0F));
        if (is_bounded) value = std::min(value, 1.0F);
      }
      out[x][c] = layout_.is_inverted ? 1 - value : value;
    });
  }
  if (inks_) inks_->Apply(out);
  if (layout_.model == ColorModel::kYCbCr) std::ranges::transform(out, out.begin(), YCbCrToRgb);
  if (layout_.Colors() > 1) return;
  const auto last_index = static_cast<std::uint32_t>(layout_.palette.size() - 1);
  for (Light& pixel : out)
    pixel = layout_.model == ColorModel::kGray ? Light{pixel[0], pixel[0], pixel[0], 1}
                                               : layout_.palette[ToUnorm(pixel[0], last_index)];
}

void RowComposer::Report(JobContext& context) const {
  if (takes_spare_ || !spare_has_light_ || !spare_has_dark_) return;
  context.Note("the image has a spare channel, such as a saved selection, which is left out",
               R"(to take that channel as alpha, set alpha = "stored")");
}

}  // namespace galley
