#include "kinds/texture/preparation.h"

#include <fmt/core.h>

#include <cmath>
#include <mutex>

#include "codecs/alpha.h"
#include "codecs/samples.h"
#include "kinds/texture/picture_runs.h"

namespace galley {
namespace {

/// A normal map of floats may hold the vectors themselves, from -1 to 1. Lossy compression also leaves values
/// a little below zero.
void EncodeSignedNormals(FloatImage& picture) {
  const auto is_signed = [](const Light& pixel) { return std::min(pixel[0], pixel[1]) < -0.05F; };
  if (static_cast<std::size_t>(std::ranges::count_if(picture.Pixels(), is_signed)) * 1000 <=
      picture.Size().Area())
    return;
  for (Light& pixel : picture.Pixels()) {
    // Blue of zero must stay so, since it marks a two-channel map.
    pixel = {pixel[0] / 2 + 0.5F, pixel[1] / 2 + 0.5F, pixel[2] == 0 ? 0 : pixel[2] / 2 + 0.5F, pixel[3]};
  }
}

}  // namespace

template <typename P>
void ShowIfWhollyInvisible(BasicImage<P>& picture, JobContext& context) {
  if (!IsClear(picture.Pixels())) return;
  ChannelSurvey survey;
  survey.Add(picture.Pixels());
  if (survey.MostColor() == 0 || survey.LeastColor() == 1) return;
  using enum ChannelSource;
  ApplySwizzle({kRed, kGreen, kBlue, kOne}, picture.Pixels());
  context.Warn(
      "the image's alpha is zero everywhere, which would make it invisible, so it is cooked as opaque",
      R"(to keep the zeros, set alpha = "stored")");
}

void MendFloats(FloatImage& picture, FloatMeaning meaning, JobContext& context) {
  const float floor = meaning == FloatMeaning::kLight ? 0 : -ChannelSurvey::kLargest;
  if (AreAllWithin(picture.Pixels(), floor, ChannelSurvey::kLargest)) return;
  const auto is_valid = [&](float value) { return value >= floor && value <= ChannelSurvey::kLargest; };
  // Lossy compression leaves black a little below zero, which is not worth a warning.
  const auto count = std::ranges::count_if(picture.Pixels(), [&](const Light& pixel) {
    return !std::ranges::all_of(pixel,
                                [&](float value) { return is_valid(value) || std::abs(value) < 0.01F; });
  });
  float least = 0;
  // Infinite light is most often a sun that overflowed a half float.
  float most = meaning == FloatMeaning::kLight ? kLargestHalf : 0;
  for (const Light& pixel : picture.Pixels()) {
    for (const float value : pixel) {
      if (is_valid(value)) std::tie(least, most) = std::pair(std::min(least, value), std::max(most, value));
    }
  }
  for (Light& pixel : picture.Pixels()) {
    for (float& value : pixel) value = std::isnan(value) ? 0 : std::clamp(value, least, most);
  }
  if (count == 0) return;
  context.Warn(fmt::format("{} of the image's texels are NaN{} or infinite, and are clamped", count,
                           meaning == FloatMeaning::kLight ? ", negative" : ""),
               "if that shows, mend them in an image editor");
}

Preparation::Preparation(ByteSpan image_file, SampleType samples, const TextureSettings& settings)
    : samples_(samples), settings_(settings) {
  if (settings.IsColor() && settings.color_profile) conversion_ = FindColorConversion(image_file);
}

Transfer Preparation::HeldTransfer() const {
  return samples_ == SampleType::kFloat ? Transfer::kLinear : TransferOf(settings_.role.usage);
}

template <typename P>
void Preparation::PrepareRun(std::span<P> pixels, ChannelSurvey& survey) const {
  if (conversion_ && *conversion_) (*conversion_)->Apply(pixels);
  if (settings_.swizzle != kNoSwizzle) ApplySwizzle(settings_.swizzle, pixels);
  if (settings_.inverts) InvertColor(pixels);
  if (settings_.flip_green) FlipGreen(pixels);
  if (settings_.role.usage == TextureUsage::kNormal) Renormalize(pixels);
  survey.Add(pixels);
}

template <typename P>
ChannelSurvey Preparation::PrepareWhole(BasicImage<P>& picture, JobContext& context) const {
  ReportProfile(context);
  if constexpr (std::is_same_v<P, Light>) {
    if (samples_ == SampleType::kFloat) {
      MendFloats(picture, settings_.IsColor() ? FloatMeaning::kLight : FloatMeaning::kData, context);
      if (settings_.role.usage == TextureUsage::kNormal) EncodeSignedNormals(picture);
    }
  }
  if (settings_.AlphaIsOpacity() && settings_.alpha == AlphaReading::kAuto && !settings_.keeps_pixels &&
      settings_.swizzle[3] == ChannelSource::kAlpha)
    ShowIfWhollyInvisible(picture, context);

  ChannelSurvey total;
  std::mutex mutex;
  ForEachRun(picture.Pixels(), context, [&](std::span<P> pixels) {
    ChannelSurvey survey;
    PrepareRun(pixels, survey);
    const std::lock_guard lock(mutex);
    total.Add(survey);
  });
  return total;
}

void Preparation::ReportProfile(JobContext& context) const {
  if (!conversion_) context.Warn(conversion_.GetError().message, conversion_.GetError().help);
}

template void ShowIfWhollyInvisible(Image&, JobContext&);
template void ShowIfWhollyInvisible(FloatImage&, JobContext&);
template void Preparation::PrepareRun(std::span<Pixel>, ChannelSurvey&) const;
template void Preparation::PrepareRun(std::span<Light>, ChannelSurvey&) const;
template ChannelSurvey Preparation::PrepareWhole(Image&, JobContext&) const;
template ChannelSurvey Preparation::PrepareWhole(FloatImage&, JobContext&) const;

}  // namespace galley
