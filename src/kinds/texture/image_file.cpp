#include "kinds/texture/image_file.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "base/try.h"
#include "formats/texture_format.h"
#include "kinds/texture/image_readers.h"

namespace galley {
namespace {

struct ImageReader {
  std::string_view format;
  std::array<std::string_view, 2> extensions;
  bool (*looks_like)(ByteSpan);
  Result<ImageHeader> (*read_header)(ByteSpan);
  Status (*decode)(ByteSpan, Image&);
};

// TGA is last, because it is only a guess.
constexpr std::array<ImageReader, 3> kReaders = {{
    {"PNG", {"png", "png"}, LooksLikePng, ReadPngHeader, DecodePng},
    {"JPEG", {"jpg", "jpeg"}, LooksLikeJpeg, ReadJpegHeader, DecodeJpeg},
    {"TGA", {"tga", "tga"}, LooksLikeTga, ReadTgaHeader, DecodeTga},
}};

struct Signature {
  std::string_view format;
  std::size_t offset;
  std::string_view text;
};

constexpr std::array<Signature, 7> kOtherFormats = {{{"WebP", 8, "WEBP"},
                                                     {"GIF", 0, "GIF8"},
                                                     {"Photoshop", 0, "8BPS"},
                                                     {"DDS", 0, "DDS "},
                                                     {"KTX", 1, "KTX "},
                                                     {"AVIF", 4, "ftypavif"},
                                                     {"BMP", 0, "BM"}}};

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
                         "save it as PNG, JPEG or TGA");
    }
  }
  return Invalid("this is not a PNG, JPEG or TGA image, or its first bytes are damaged",
                 "save it again from an image editor");
}

const ImageReader* FindReader(std::string_view extension) {
  for (const ImageReader& reader : kReaders) {
    if (std::ranges::count(reader.extensions, extension) > 0) return &reader;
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

Result<ImageHeader> ReadImageHeader(ByteSpan file) {
  GALLEY_ASSIGN(const ImageReader* reader, FindReader(file));
  GALLEY_ASSIGN(const ImageHeader header, reader->read_header(file));
  const auto [width, height] = header.size;
  if (width == 0 || height == 0)
    return Corrupt(header.format, fmt::format("its size is {}x{}", width, height));
  if (std::max(width, height) > kMaxTextureSide) {
    return Unsupported(fmt::format("the image is {}x{}, and GPUs take at most {} pixels a side", width,
                                   height, kMaxTextureSide),
                       "scale it down, or split it");
  }
  return header;
}

Result<Image> DecodeImage(ByteSpan file, JobContext& context) {
  GALLEY_ASSIGN(const ImageHeader header, ReadImageHeader(file));
  Image image(header.size);
  GALLEY_TRY((*FindReader(file))->decode(file, image));
  if (header.rotated) {
    context.Warn("the image's EXIF rotation is ignored, so the texture may look turned or mirrored",
                 "if it does, save it again from an image editor");
  }
  return image;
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
  // The chain takes 5.3 bytes a pixel, and an uncompressed result as much again.
  return {header.size.Area() * 11};
}

}  // namespace galley
