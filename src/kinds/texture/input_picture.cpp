#include "kinds/texture/input_picture.h"

#include <fmt/core.h>

#include <cassert>
#include <cmath>

#include "base/try.h"
#include "kinds/texture/canonical.h"
#include "kinds/texture/color_profile.h"
#include "kinds/texture/picture_runs.h"
#include "kinds/texture/side_decoding.h"

namespace galley {
namespace {

using InputPixels = std::variant<Image, FloatImage>;

struct InputTap {
  std::uint32_t index = 0;
  float weight = 0;
};

/// Returns the two of `own_length` pixels that blend into pixel `at` of `length`.
std::array<InputTap, 2> InputTaps(std::uint32_t at, std::uint32_t length, std::uint32_t own_length,
                                  bool wraps, bool is_nearest) {
  const double place = (at + 0.5) * own_length / length;
  if (is_nearest || length == own_length) return {{{static_cast<std::uint32_t>(place), 1}, {}}};
  const auto after = static_cast<std::uint32_t>(std::floor(place + 0.5));
  const auto weight = static_cast<float>(place + 0.5 - after);
  const std::uint32_t before_first = wraps ? own_length - 1 : 0;
  const std::uint32_t after_last = wraps ? 0 : own_length - 1;
  return {{{after > 0 ? after - 1 : before_first, 1 - weight},
           {after < own_length ? after : after_last, weight}}};
}

template <typename P>
Result<std::shared_ptr<const InputPixels>> WithProfileApplied(Result<BasicImage<P>> picture, ByteSpan file,
                                                              PictureReading reading, JobContext& context) {
  if (!picture) return picture.GetError();
  if (reading.is_color && reading.applies_profile) {
    const Result<std::unique_ptr<ColorConversion>> conversion = FindColorConversion(file);
    if (!conversion) {
      context.Warn(conversion.GetError().message, conversion.GetError().help);
    } else if (*conversion) {
      ForEachRun(picture->Pixels(), context, [&](std::span<P> pixels) { (*conversion)->Apply(pixels); });
    }
  }
  return std::make_shared<const InputPixels>(*std::move(picture));
}

}  // namespace

std::string InputPictureVersions() {
  return fmt::format("{}, image {}", ImageLibraryVersions(), kExrTask.version);
}

Result<PictureFile> PictureFile::Open(ByteSpan file, std::string name, JobContext& context) {
  PictureFile opened;
  opened.file_ = file;
  if (LooksLikeExr(file)) {
    SideDecoding side(context, name);
    GALLEY_ASSIGN(Bytes plain, context.RunInWorker(kExrTask, file, &side));
    opened.plain_ = std::make_shared<const Bytes>(std::move(plain));
  }
  opened.name_ = std::move(name);
  GALLEY_ASSIGN(opened.header_, ReadImageHeader(opened.View()));
  if (opened.header_.layers > 1) {
    return Unsupported(fmt::format("the image has {} faces or layers of its own", opened.header_.layers),
                       "save each as a picture");
  }
  GALLEY_TRY(CheckImageLimits(opened.header_.size, context));
  return opened;
}

InputPicture::InputPicture(const Light& everywhere) {
  FloatImage pixel({1, 1});
  pixel.Pixels()[0] = everywhere;
  pixels_ = std::make_shared<const InputPixels>(std::move(pixel));
}

Result<InputPicture> InputPicture::Decode(const PictureFile& file, PictureReading reading,
                                          JobContext& context) {
  SideDecoding side(context, file.Name());
  const ByteSpan bytes = file.View();
  InputPicture picture;
  picture.samples_ = file.Header().samples;
  picture.held_ = StoredTransfer(reading.is_color, picture.samples_);
  GALLEY_ASSIGN(picture.pixels_,
                picture.samples_ == SampleType::k8Bits
                    ? WithProfileApplied(DecodeImage(bytes, side, reading.alpha), bytes, reading, side)
                    : WithProfileApplied(DecodeFloatImage(bytes, side, reading.alpha), bytes, reading, side));
  return picture;
}

Extent InputPicture::Size() const {
  return std::visit([](const auto& image) { return image.Size(); }, *pixels_);
}

ChannelSurvey InputPicture::Survey() const {
  ChannelSurvey survey;
  std::visit([&](const auto& image) { survey.Add(image.Pixels()); }, *pixels_);
  return survey;
}

Light InputPicture::LightAt(std::uint32_t x, std::uint32_t y) const {
  if (const Image* narrow = std::get_if<Image>(pixels_.get())) {
    const Pixel pixel = narrow->Row(y)[x];
    return {ToLight(ChannelOf(pixel, 0), held_), ToLight(ChannelOf(pixel, 1), held_),
            ToLight(ChannelOf(pixel, 2), held_), ToLight(ChannelOf(pixel, 3), Transfer::kLinear)};
  }
  Light light = std::get<FloatImage>(*pixels_).Row(y)[x];
  ChangeTransfer(held_, Transfer::kLinear, {&light, 1});
  return light;
}

Light InputPicture::Average() const {
  const Extent size = Size();
  std::array<double, 4> sum{};
  for (std::uint32_t y = 0; y < size.height; ++y) {
    for (std::uint32_t x = 0; x < size.width; ++x)
      std::ranges::transform(sum, LightAt(x, y), sum.begin(), std::plus());
  }
  Light mean;
  for (std::size_t c = 0; c < 4; ++c) mean[c] = static_cast<float>(sum[c] / static_cast<double>(size.Area()));
  return mean;
}

Light InputPicture::At(std::uint32_t x, std::uint32_t y, Extent size, Magnification magnification) const {
  const Extent own = Size();
  assert(own.width <= size.width && own.height <= size.height);
  if (own == size) return LightAt(x, y);
  if (own.Area() == 1) return LightAt(0, 0);
  const auto [wraps, is_nearest] = magnification;
  // Doubles keep a flat area exactly as it is.
  std::array<double, 4> blend{};
  double total = 0;
  for (const InputTap row : InputTaps(y, size.height, own.height, wraps.v, is_nearest)) {
    for (const InputTap column : InputTaps(x, size.width, own.width, wraps.u, is_nearest)) {
      const double weight = double{row.weight} * column.weight;
      if (weight == 0) continue;
      const Light texel = LightAt(column.index, row.index);
      for (std::size_t c = 0; c < 4; ++c) blend[c] += texel[c] * weight;
      total += weight;
    }
  }
  const auto mean = [&](std::size_t c) { return static_cast<float>(blend[c] / total); };
  return {mean(0), mean(1), mean(2), mean(3)};
}

void InputPicture::ReadRow(std::uint32_t y, Extent size, Magnification magnification, Transfer wanted,
                           std::span<Light> row) const {
  assert(row.size() == size.width);
  if (size != Size()) {
    for (std::uint32_t x = 0; x < size.width; ++x) row[x] = At(x, y, size, magnification);
    return ChangeTransfer(Transfer::kLinear, wanted, row);
  }
  std::visit(
      [&](const auto& image) {
        std::ranges::transform(image.Row(y), row.begin(), [](const auto& pixel) { return ToFloats(pixel); });
      },
      *pixels_);
  ChangeTransfer(held_, wanted, row);
}

}  // namespace galley
