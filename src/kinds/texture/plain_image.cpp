#include "kinds/texture/plain_image.h"

#include <cassert>
#include <utility>

#include "base/byte_io.h"
#include "codecs/samples.h"
#include "kinds/texture/image_readers.h"
#include "kinds/texture/usage.h"

namespace galley {
namespace plain {
namespace {

using Form = PlainImageWriter::Form;

struct Header {
  std::array<char, 4> magic = {'G', 'P', 'I', 'X'};
  Extent size;
  std::uint32_t layers = 1;
  std::array<float, 8> chromaticities{};
  SampleType samples = SampleType::k8Bits;
  TextureLayout layout = TextureLayout::kFlat;
  std::uint8_t usage = 0;  ///< It is 0 for none, and otherwise 1 more than a TextureUsage.
  std::uint8_t has_one_channel = 0;
  std::uint8_t is_premultiplied = 0;
  std::uint8_t has_color = 0;
  std::uint8_t has_alpha = 0;
  std::uint8_t sample_size = 1;

  Form GetForm() const { return {has_color != 0, has_alpha != 0, sample_size}; }

  bool IsValid() const {
    const bool has_known_samples = samples == SampleType::kFloat ? sample_size == 2 || sample_size == 4
                                   : samples == SampleType::k16Bits
                                       ? sample_size == 2
                                       : samples == SampleType::k8Bits && sample_size == 1;
    const bool has_color_space = is_premultiplied != 0 || chromaticities != std::array<float, 8>{};
    return has_known_samples && (samples == SampleType::kFloat || !has_color_space) &&
           layout <= TextureLayout::kVolume && usage <= kUsageNames.size() && layers > 0 &&
           size.height % layers == 0 && (layout != TextureLayout::kFlat || layers == 1) &&
           (layout != TextureLayout::kCube || (layers == 6 && size.height / 6 == size.width));
  }
};
static_assert(sizeof(Header) == 56);

SampleFormat FormatOf(SampleType samples, Form form) {
  const SampleCoding coding = form.sample_size == 4            ? SampleCoding::kFloat
                              : samples == SampleType::kFloat  ? SampleCoding::kHalf
                              : samples == SampleType::k16Bits ? SampleCoding::kUnorm16
                                                               : SampleCoding::kUnorm8;
  if (form.has_color) return {coding, form.has_alpha ? StoredChannels::kRgba : StoredChannels::kRgb};
  return {coding, form.has_alpha ? StoredChannels::kGrayAlpha : StoredChannels::kGray};
}

/// Returns the narrowest form that holds `pixels` and all that `form` holds.
Form FormFor(std::span<const Light> pixels, SampleType samples, Form form) {
  // Bits are compared so that a NaN in a gray picture leaves it gray.
  const auto differ = [](float a, float b) {
    return a != b && std::bit_cast<std::uint32_t>(a) != std::bit_cast<std::uint32_t>(b);
  };
  form.has_color = form.has_color || std::ranges::any_of(pixels, [&](const Light& pixel) {
                     return differ(pixel[0], pixel[1]) || differ(pixel[0], pixel[2]);
                   });
  form.has_alpha =
      form.has_alpha || std::ranges::any_of(pixels, [](const Light& pixel) { return pixel[3] != 1; });
  if (samples == SampleType::kFloat && form.sample_size == 2 && !AreAllHalves(pixels)) form.sample_size = 4;
  return form;
}

}  // namespace
}  // namespace plain

PlainImageWriter::PlainImageWriter(const PlainDescription& description)
    : description_(description),
      form_{.sample_size = static_cast<std::uint8_t>(description.samples == SampleType::k8Bits ? 1 : 2)},
      file_(sizeof(plain::Header)) {}

void PlainImageWriter::Widen(Form form) {
  if (form == form_) return;
  const Bytes narrow = std::exchange(file_, Bytes(sizeof(plain::Header)));
  const Form narrow_form = std::exchange(form_, form);
  const std::size_t total = std::exchange(count_, 0);
  std::vector<Light> run(4096);
  while (count_ < total) {
    run.resize(std::min(run.size(), total - count_));
    LoadSamples(plain::FormatOf(description_.samples, narrow_form),
                ByteSpan(narrow).subspan(sizeof(plain::Header) + count_ * narrow_form.PixelSize()), run);
    StoreSamples(plain::FormatOf(description_.samples, form_), run, Extend(run.size()));
  }
}

std::span<std::uint8_t> PlainImageWriter::Extend(std::size_t count) {
  assert(count_ + count <= description_.size.Area());
  const std::size_t start = file_.size();
  file_.reserve(sizeof(plain::Header) + description_.size.Area() * form_.PixelSize());
  file_.resize(start + count * form_.PixelSize());
  count_ += count;
  return std::span(file_).subspan(start);
}

void PlainImageWriter::Add(std::span<const Light> pixels) {
  Widen(plain::FormFor(pixels, description_.samples, form_));
  StoreSamples(plain::FormatOf(description_.samples, form_), pixels, Extend(pixels.size()));
}

void PlainImageWriter::Add(std::span<const Pixel> pixels) {
  assert(description_.samples == SampleType::k8Bits);
  const auto has_color = [](Pixel pixel) { return ((pixel ^ pixel >> 8U) & 0xffffU) != 0; };
  const auto has_alpha = [](Pixel pixel) { return ChannelOf(pixel, 3) != 255; };
  Widen({form_.has_color || std::ranges::any_of(pixels, has_color),
         form_.has_alpha || std::ranges::any_of(pixels, has_alpha)});
  const Form form = form_;
  std::uint8_t* out = Extend(pixels.size()).data();
  for (const Pixel pixel : pixels) {
    *out++ = ChannelOf(pixel, 0);
    if (form.has_color) {
      *out++ = ChannelOf(pixel, 1);
      *out++ = ChannelOf(pixel, 2);
    }
    if (form.has_alpha) *out++ = ChannelOf(pixel, 3);
  }
}

Bytes PlainImageWriter::Take() {
  const PlainDescription& all = description_;
  assert(count_ == all.size.Area());
  const plain::Header header{
      .size = all.size,
      .layers = all.layers,
      .chromaticities = all.color_space.chromaticities,
      .samples = all.samples,
      .layout = all.layout,
      .usage = static_cast<std::uint8_t>(all.usage ? static_cast<int>(*all.usage) + 1 : 0),
      .has_one_channel = all.has_one_channel,
      .is_premultiplied = all.color_space.is_premultiplied,
      .has_color = form_.has_color,
      .has_alpha = form_.has_alpha,
      .sample_size = form_.sample_size};
  assert(header.IsValid());
  std::memcpy(file_.data(), &header, sizeof(header));
  return std::move(file_);
}

Bytes ToImageFile(const Image& image) {
  PlainImageWriter writer({.size = image.Size()});
  writer.Add(image.Pixels());
  return writer.Take();
}

Bytes ToImageFile(const FloatImage& image) {
  PlainImageWriter writer({.size = image.Size(), .samples = SampleType::kFloat});
  writer.Add(image.Pixels());
  return writer.Take();
}

bool LooksLikePlain(ByteSpan file) {
  return file.size() >= sizeof(plain::Header) && AsText(file).starts_with("GPIX");
}

Result<ImageHeader> ReadPlainHeader(ByteSpan file) {
  const auto header = LoadAt<plain::Header>(file, 0);
  if (!header.IsValid()) return Corrupt("image", "its header makes no sense");
  if ((file.size() - sizeof(header)) / header.GetForm().PixelSize() != header.size.Area())
    return CutShort("image");
  return ImageHeader{.format = "plain",
                     .size = header.size,
                     .samples = header.samples,
                     .layout = header.layout,
                     .layers = header.layers};
}

PlainDescription DescribePlain(ByteSpan file) {
  const auto header = LoadAt<plain::Header>(file, 0);
  return {header.size,
          header.samples,
          header.layout,
          header.layers,
          header.usage == 0 ? std::nullopt : std::optional(static_cast<TextureUsage>(header.usage - 1)),
          header.has_one_channel != 0,
          {header.chromaticities, header.is_premultiplied != 0}};
}

std::optional<TextureUsage> UsageStatedIn(ByteSpan image_file) {
  return LooksLikePlain(image_file) ? DescribePlain(image_file).usage : std::nullopt;
}

void ReadPlainRow(ByteSpan file, std::uint32_t y, std::span<Light> row) {
  const auto header = LoadAt<plain::Header>(file, 0);
  assert(y < header.size.height && row.size() == header.size.width);
  const SampleFormat format = plain::FormatOf(header.samples, header.GetForm());
  LoadSamples(format, file.subspan(sizeof(header) + y * row.size() * format.PixelSize()), row);
}

Status DecodePlain(ByteSpan file, Image& image) {
  const plain::Form form = LoadAt<plain::Header>(file, 0).GetForm();
  const std::size_t step = form.has_color ? 1 : 0;
  const std::uint8_t* in = &file[sizeof(plain::Header)];
  for (Pixel& pixel : image.Pixels()) {
    pixel = MakePixel(in[0], in[step], in[2 * step], form.has_alpha ? in[2 * step + 1] : 255U);
    in += form.PixelSize();
  }
  return {};
}

Status DecodeWidePlain(ByteSpan file, FloatImage& image) {
  for (std::uint32_t y = 0; y < image.Size().height; ++y) ReadPlainRow(file, y, image.Row(y));
  return {};
}

}  // namespace galley
