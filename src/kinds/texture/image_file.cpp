#include "kinds/texture/image_file.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "base/try.h"
#include "kinds/texture/image_readers.h"

namespace galley {
namespace {

struct ImageReader {
  std::string_view format;
  std::array<std::string_view, 2> extensions;
  bool (*looks_like)(ByteSpan);
  Result<ImageHeader> (*read_header)(ByteSpan);
  Status (*decode)(ByteSpan, Image&, JobContext&, AlphaReading);

  /// This one reads files of more than 8 bits.
  Status (*decode_floats)(ByteSpan, FloatImage&, JobContext&, AlphaReading) = nullptr;
};

template <auto Decode, typename P>
Status OnOneThread(ByteSpan file, BasicImage<P>& image, JobContext& /*context*/, AlphaReading /*alpha*/) {
  return Decode(file, image);
}

Result<ImageHeader> RefuseExr(ByteSpan /*file*/) {
  return Unsupported("an EXR image can only be a source of its own", "save it beside this file, or as PNG");
}

// TGA is last, because it is only a guess.
constexpr auto kReaders = std::to_array<ImageReader>({
    {"PNG", {"png", "png"}, LooksLikePng, ReadPngHeader, OnOneThread<DecodePng>, OnOneThread<DecodeWidePng>},
    {"JPEG", {"jpg", "jpeg"}, LooksLikeJpeg, ReadJpegHeader, OnOneThread<DecodeJpeg>},
    {"BMP", {"bmp", "bmp"}, LooksLikeBmp, ReadBmpHeader, OnOneThread<DecodeBmp>},
    {"WebP", {"webp", "webp"}, LooksLikeWebp, ReadWebpHeader, OnOneThread<DecodeWebp>},
    {"PSD", {"psd", "psd"}, LooksLikePsd, ReadPsdHeader, DecodePsd, DecodePsd},
    {"TIFF", {"tif", "tiff"}, LooksLikeTiff, ReadTiffHeader, DecodeTiff, DecodeTiff},
    {"GIF", {"gif", "gif"}, LooksLikeGif, ReadGifHeader, OnOneThread<DecodeGif>},
    {"DDS", {"dds", "dds"}, LooksLikeDds, ReadStoredTextureHeader, DecodeStoredTexture, DecodeStoredTexture},
    {"KTX2",
     {"ktx2", "ktx2"},
     LooksLikeKtx2,
     ReadStoredTextureHeader,
     DecodeStoredTexture,
     DecodeStoredTexture},
    {"HDR", {"hdr", "hdr"}, LooksLikeRadiance, ReadRadianceHeader, nullptr, OnOneThread<DecodeRadiance>},
    {"EXR", {"exr", "exr"}, LooksLikeExr, RefuseExr, nullptr},
    {"plain", {}, LooksLikePlain, ReadPlainHeader, OnOneThread<DecodePlain>, OnOneThread<DecodeWidePlain>},
    {"TGA", {"tga", "tga"}, LooksLikeTga, ReadTgaHeader, OnOneThread<DecodeTga>},
});

struct Signature {
  std::string_view format;
  std::size_t offset;
  std::string_view text;
};

constexpr std::array<Signature, 2> kOtherFormats = {{{"KTX 1", 1, "KTX 11"}, {"AVIF", 4, "ftypavif"}}};

Result<const ImageReader*> FindReader(ByteSpan file) {
  for (const ImageReader& reader : kReaders) {
    if (reader.looks_like(file)) return &reader;
  }
  const std::string_view text = AsText(file);
  if (text.empty()) return Invalid("the image is empty", "save it again");
  if (text.starts_with("version https://git-lfs")) {
    return Invalid("this is a Git LFS pointer, not an image", "run `git lfs pull`");
  }
  for (const Signature& other : kOtherFormats) {
    if (text.size() > other.offset && text.substr(other.offset).starts_with(other.text)) {
      return Unsupported(fmt::format("the image is in {} format, which galley does not read", other.format),
                         "save it as PNG");
    }
  }
  return Invalid("this is not a PNG or any other image that galley reads, or its first bytes are damaged",
                 "save it again from an image editor");
}

const ImageReader* FindReader(std::string_view extension) {
  for (const ImageReader& reader : kReaders) {
    if (!extension.empty() && std::ranges::count(reader.extensions, extension) > 0) return &reader;
  }
  return nullptr;
}

}  // namespace

Error CutShort(std::string_view format) {
  return Invalid(fmt::format("the {} is cut short", format), "copy or save it again");
}

Error Corrupt(std::string_view format, std::string_view cause) {
  return Invalid(fmt::format("the {} is corrupt: {}", format, cause), "save it again from an image editor");
}

Status DecodeInParts(std::size_t count, JobContext& context,
                     const std::function<Status(std::size_t)>& decode) {
  // Parts may be as small as one row, so each chunk takes a run of them.
  constexpr std::size_t kMostChunks = 1024;
  const std::size_t run = count / kMostChunks + 1;
  std::vector<Status> outcomes((count + run - 1) / run);
  context.ParallelFor(outcomes.size(), [&](std::size_t chunk) {
    for (std::size_t part = chunk * run; part < std::min(count, (chunk + 1) * run) && outcomes[chunk]; ++part)
      outcomes[chunk] = decode(part);
  });
  if (context.IsCancelled()) return Cancelled();
  for (const Status& outcome : outcomes) GALLEY_TRY(outcome);
  return {};
}

void MakeOpaqueIfClear(Image& image) {
  if (std::ranges::any_of(image.Pixels(), [](Pixel pixel) { return ChannelOf(pixel, 3) != 0; })) return;
  for (Pixel& pixel : image.Pixels()) pixel |= MakePixel(0, 0, 0, 255);
}

bool LooksLikeExr(ByteSpan file) {
  return AsText(file).starts_with("v/1\x01");
}

Status CheckImageLimits(Extent size, JobContext& context, std::uint32_t layers) {
  GALLEY_TRY(context.CheckLimit(Limit::kImageSide, std::max(size.width, size.height)));
  return context.CheckLimit(Limit::kImagePixels, size.Area() * layers);
}

Result<ImageHeader> ReadImageHeader(ByteSpan file) {
  GALLEY_ASSIGN(const ImageReader* reader, FindReader(file));
  GALLEY_ASSIGN(const ImageHeader header, reader->read_header(file));
  if (header.size.Area() == 0)
    return Corrupt(header.format, fmt::format("its size is {}x{}", header.size.width, header.size.height));
  return header;
}

Result<FloatImage> DecodeFloatImage(ByteSpan file, JobContext& context, AlphaReading alpha) {
  GALLEY_ASSIGN(const ImageHeader header, ReadImageHeader(file));
  if (header.samples == SampleType::k8Bits) {
    GALLEY_ASSIGN(const Image narrow, DecodeImage(file, context, alpha));
    return ToFloatImage(narrow);
  }
  GALLEY_TRY(CheckImageLimits(header.LayerSize(), context, header.layers));
  FloatImage image(header.size);
  GALLEY_TRY((*FindReader(file))->decode_floats(file, image, context, alpha));
  ReportImageHeader(header, context);
  return image;
}

Result<Image> DecodeImage(ByteSpan file, JobContext& context, AlphaReading alpha) {
  GALLEY_ASSIGN(const ImageHeader header, ReadImageHeader(file));
  if (header.samples != SampleType::k8Bits) {
    GALLEY_ASSIGN(FloatImage wide, DecodeFloatImage(file, context, alpha));
    if (header.samples == SampleType::kFloat)
      ChangeTransfer(Transfer::kLinear, Transfer::kSrgb, wide.Pixels());
    return ToImage(wide);
  }
  GALLEY_TRY(CheckImageLimits(header.LayerSize(), context, header.layers));
  Image image(header.size);
  GALLEY_TRY((*FindReader(file))->decode(file, image, context, alpha));
  ReportImageHeader(header, context);
  return image;
}

std::unique_ptr<RowDecoder<Pixel>> OpenRowDecoder(ByteSpan file) {
  if (LooksLikeJpeg(file)) return OpenJpegRows(file);
  if (LooksLikePng(file)) return OpenOrdinaryPng<Pixel>(file);
  // A TGA has no signature, so a file of another format may look like one.
  const Result<const ImageReader*> reader = FindReader(file);
  return reader && (*reader)->format == "TGA" ? OpenTgaRows(file) : nullptr;
}

std::unique_ptr<RowDecoder<Light>> OpenFloatRowDecoder(ByteSpan file) {
  return LooksLikePng(file) ? OpenOrdinaryPng<Light>(file) : nullptr;
}

void ReportImageHeader(const ImageHeader& header, JobContext& context) {
  if (header.animated)
    context.Warn("the image is animated, and only its first frame is cooked",
                 "save the frames as a sprite sheet");
  if (header.rotated) {
    context.Warn("the image's EXIF rotation is ignored, so the texture may look turned or mirrored",
                 "if it does, save it again from an image editor");
  }
}

std::string ImageLibraryVersions() {
  return JpegLibraryVersion() + ", " + WebpLibraryVersion();
}

bool IsImageExtension(std::string_view extension) {
  return FindReader(extension) != nullptr;
}

void WarnIfMisnamed(const ImageHeader& header, std::string_view extension, JobContext& context) {
  const ImageReader* expected = FindReader(extension);
  if (expected == nullptr || expected->format == header.format) return;
  context.Warn(
      fmt::format("this is a {} image named .{}; it is read as {}", header.format, extension, header.format),
      "rename it, or save it in the format that its name says");
}

ByteSize CookMemory(const ImageHeader& header) {
  // The chain takes a third more than the picture, and an uncompressed result as much again. A large picture
  // gives back its rows as they are cooked.
  const std::size_t pixel_size = header.samples == SampleType::k8Bits ? sizeof(Pixel) : sizeof(Light);
  return {header.size.Area() * pixel_size * (header.size.Area() > kLargePicture ? 6 : 11) / 4};
}

}  // namespace galley
