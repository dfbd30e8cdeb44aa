// TIFF stores a picture in segments, which are strips or tiles. A planar file has all the segments of one
// channel and then those of the next. In any other, a segment holds every channel of its pixels.
#include <fmt/core.h>

#include "base/byte_io.h"
#include "base/try.h"
#include "kinds/texture/image_readers.h"
#include "kinds/texture/sample_rows.h"
#include "kinds/texture/tiff_directory.h"
#include "kinds/texture/tiff_segment.h"

namespace galley {
namespace tiff {
namespace {

using enum TiffTag;

enum class Photometric : std::uint32_t {
  kWhiteIsZero = 0,
  kBlackIsZero = 1,
  kRgb = 2,
  kPalette = 3,
  kInks = 5,
  kYCbCr = 6
};

/// These stop a chain of directories that loops, and bound the work for each pixel.
constexpr int kMostDirectories = 64;
constexpr std::uint32_t kMostChannels = 64;

struct Page {
  TiffDirectory tags;
  bool has_others = false;
};

/// Finds the first directory that is not a thumbnail, a mip or a mask.
Result<Page> FindFirstPage(ByteSpan file) {
  constexpr std::uint32_t kReducedOrMask = 5;
  GALLEY_ASSIGN(TiffDirectory directory, TiffDirectory::First(file));
  Page page{directory};
  bool is_found = false;
  for (int i = 0; i < kMostDirectories && !page.has_others; ++i) {
    if ((directory.Get(kSubfileType, 0) & kReducedOrMask) == 0 && directory.Get(kWidth, 0) > 0) {
      page.has_others = std::exchange(is_found, true);
      if (!page.has_others) page.tags = directory;
    }
    // A link that leads nowhere does no harm to the first page.
    const Result<TiffDirectory> next = directory.Next();
    if (!directory.HasNext() || !next) break;
    directory = *next;
  }
  return page;
}

Status ReadNumbers(const TiffDirectory& tags, std::size_t channels, SampleLayout& layout) {
  layout.bits = tags.Get(kBitsPerSample, 1);
  layout.is_big_endian = tags.IsBigEndian();
  const std::uint32_t format = tags.Get(kSampleFormat, 1);
  layout.number = format == 3   ? SampleNumber::kFloat
                  : format == 2 ? SampleNumber::kSigned
                                : SampleNumber::kUnsigned;
  bool is_known = format <= 4 && (format == 3 ? layout.bits == 16 || layout.bits == 24 || layout.bits == 32 ||
                                                    layout.bits == 64
                                              : layout.bits >= 1 && layout.bits <= 32);
  for (std::size_t c = 0; c < channels; ++c)
    is_known &= tags.Find(kBitsPerSample).At(c, layout.bits) == layout.bits &&
                tags.Find(kSampleFormat).At(c, format) == format;
  if (is_known) return {};
  return Unsupported("the TIFF's samples are of a size or type that galley does not read",
                     "save it with 8, 16 or 32 bits in every channel");
}

Status ReadPalette(const TiffDirectory& tags, SampleLayout& layout) {
  const TiffValues map = tags.Find(kColorMap);
  if (layout.bits > 16 || map.Count() < std::size_t{3} << layout.bits)
    return Corrupt("TIFF", "it lacks its palette");
  const std::size_t count = std::size_t{1} << layout.bits;
  // The entries should have 16 bits. Some programs write 8, in either byte.
  std::uint64_t used_bits = 0;
  for (std::size_t i = 0; i < 3 * count; ++i) used_bits |= map.At(i);
  const float largest = used_bits < 256 ? 255.0F : used_bits % 256 == 0 ? 65280.0F : 65535.0F;
  layout.palette.assign(count, {0, 0, 0, 1});
  for (std::size_t i = 0; i < 3 * count; ++i)
    layout.palette[i % count][i / count] = static_cast<float>(map.At(i)) / largest;
  return {};
}

Result<ColorModel> ModelOf(Photometric photometric) {
  switch (photometric) {
    case Photometric::kWhiteIsZero:
    case Photometric::kBlackIsZero:
      return ColorModel::kGray;
    case Photometric::kRgb:
      return ColorModel::kRgb;
    case Photometric::kPalette:
      return ColorModel::kPalette;
    case Photometric::kInks:
      return ColorModel::kInks;
    case Photometric::kYCbCr:
      return ColorModel::kYCbCr;
  }
  return Unsupported("the TIFF is not in RGB, CMYK, YCbCr, gray or indexed colour",
                     "convert it to RGB, and save it again");
}

/// A file that does not describe its first extra channel means it as plain alpha.
void ReadExtraChannels(const TiffDirectory& tags, std::size_t channels, SampleLayout& layout) {
  constexpr std::uint64_t kAssociatedAlpha = 1;
  constexpr std::uint64_t kPlainAlpha = 2;
  const TiffValues kinds = tags.Find(kExtraSamples);
  for (std::size_t c = layout.Colors(); c < channels; ++c) {
    const std::uint64_t kind = kinds.At(c - layout.Colors(), kinds.Count() == 0 ? kPlainAlpha : 0);
    if (kind != 0 && !layout.transparency) {
      layout.transparency = c;
      if (kind == kAssociatedAlpha && layout.model != ColorModel::kPalette) layout.matte = Matte::kBlack;
    } else if (!layout.spare) {
      layout.spare = c;
    }
  }
}

Result<SampleLayout> ReadLayout(const TiffDirectory& tags, std::size_t channels) {
  SampleLayout layout;
  const auto photometric = static_cast<Photometric>(tags.Get(kPhotometric, channels >= 3 ? 2 : 1));
  GALLEY_ASSIGN(layout.model, ModelOf(photometric));
  GALLEY_TRY(ReadNumbers(tags, channels, layout));
  const bool is_unsigned = layout.number == SampleNumber::kUnsigned;
  layout.is_inverted = photometric == Photometric::kWhiteIsZero && is_unsigned;
  if (channels < layout.Colors()) return Corrupt("TIFF", "it lacks a colour channel");
  const bool takes_any_number = layout.model == ColorModel::kGray || layout.model == ColorModel::kRgb;
  if ((!takes_any_number && !is_unsigned) || (layout.model == ColorModel::kYCbCr && layout.bits != 8))
    return Unsupported("galley reads samples like this TIFF's only in RGB and gray",
                       "convert it to RGB, and save it again");
  if (layout.model == ColorModel::kPalette) GALLEY_TRY(ReadPalette(tags, layout));
  ReadExtraChannels(tags, channels, layout);
  return layout;
}

struct Picture {
  Page page;
  Extent size;  ///< The size as it is stored, before it is turned.
  std::uint32_t orientation = 1;
  SampleLayout layout;
  TiffSegmentFormat segment;
  std::size_t planes = 1;
  TiffValues offsets;
  TiffValues sizes;

  Extent Grid() const {
    return {(size.width - 1) / segment.size.width + 1, (size.height - 1) / segment.size.height + 1};
  }
  bool IsTransposed() const { return orientation > 4; }
};

void ReadSegmentFormat(const TiffDirectory& tags, Picture& picture) {
  TiffSegmentFormat& segment = picture.segment;
  segment.bits = picture.layout.bits;
  segment.is_big_endian = tags.IsBigEndian();
  segment.compression = static_cast<TiffCompression>(tags.Get(kCompression, 1));
  if (segment.compression >= TiffCompression::kLzw && segment.compression != TiffCompression::kPackBits)
    segment.predictor = static_cast<TiffPredictor>(std::max(tags.Get(kPredictor, 1), 1U));
  segment.is_low_bit_first = tags.Get(kFillOrder, 1) == 2;
  segment.has_two_dimensions = tags.Get(kGroup3Options, 0) % 2 == 1;
  segment.jpeg_tables = tags.Find(kJpegTables).bytes;
  if (picture.layout.model != ColorModel::kYCbCr) return;
  if (segment.compression == TiffCompression::kJpeg && segment.channels == 3) {
    segment.is_ycbcr = true;
    picture.layout.model = ColorModel::kRgb;
  } else {
    segment.subsampling = {tags.Get(kSubsampling, 2),
                           static_cast<std::uint32_t>(tags.Find(kSubsampling).At(1, 2))};
  }
}

Result<Picture> Parse(ByteSpan file) {
  GALLEY_ASSIGN(const Page page, FindFirstPage(file));
  const TiffDirectory& tags = page.tags;
  Picture picture{page, {tags.Get(kWidth, 0), tags.Get(kHeight, 0)}};
  if (const std::uint32_t stated = tags.Get(kOrientation, 1); stated >= 1 && stated <= 8)
    picture.orientation = stated;
  const std::uint32_t channels = tags.Get(kSamplesPerPixel, 1);
  if (channels > kMostChannels)
    return Unsupported(fmt::format("the TIFF has {} channels", channels),
                       "save it with only the channels that the game needs");
  GALLEY_ASSIGN(picture.layout, ReadLayout(tags, channels));
  picture.planes = tags.Get(kPlanarConfiguration, 1) == 2 ? channels : 1;
  picture.segment.channels = channels / picture.planes;
  const std::uint32_t strip_rows = tags.Get(kRowsPerStrip, 0);
  picture.segment.size = {tags.Get(kTileWidth, picture.size.width),
                          tags.Get(kTileHeight, strip_rows == 0 ? picture.size.height
                                                                : std::min(strip_rows, picture.size.height))};
  if (picture.size.Area() == 0 || picture.segment.size.Area() == 0) return Corrupt("TIFF", "it has no size");
  ReadSegmentFormat(tags, picture);
  GALLEY_TRY(CheckTiffSegmentFormat(picture.segment));

  const bool has_tile_tags = tags.Find(kTileOffsets).Count() > 0;
  picture.offsets = tags.Find(has_tile_tags ? kTileOffsets : kStripOffsets);
  picture.sizes = tags.Find(has_tile_tags ? kTileSizes : kStripSizes);
  if (picture.offsets.Count() / picture.planes < picture.Grid().Area()) return CutShort("TIFF");
  return picture;
}

Result<ByteSpan> UnpackSegment(ByteSpan file, const Picture& picture, std::size_t index, std::uint32_t rows,
                               Bytes& room) {
  const std::uint64_t offset = picture.offsets.At(index);
  // A sparse file leaves out the segments that are all zeros.
  if (offset == 0 && picture.sizes.At(index, 1) == 0) {
    room.assign(picture.segment.RowSize() * rows, 0);
    return ByteSpan(room);
  }
  ByteReader reader(file);
  reader.Take(offset);
  const ByteSpan stored = reader.Take(picture.sizes.At(index, reader.Remaining()));
  if (reader.Failed()) return CutShort("TIFF");
  return UnpackTiffSegment(picture.segment, stored, rows, room);
}

/// Decodes the pixels of one place in the grid of segments.
template <typename P>
Status DecodeCell(ByteSpan file, const Picture& picture, std::size_t cell, RowComposer& composer,
                  BasicImage<P>& image) {
  const Extent grid = picture.Grid();
  const TiffSegmentFormat& segment = picture.segment;
  const auto left = static_cast<std::uint32_t>(cell % grid.width) * segment.size.width;
  const auto top = static_cast<std::uint32_t>(cell / grid.width) * segment.size.height;
  const Extent size = {std::min(segment.size.width, picture.size.width - left),
                       std::min(segment.size.height, picture.size.height - top)};

  const std::span<const std::size_t> channels = composer.Channels();
  const bool is_planar = picture.planes > 1;
  std::vector<Bytes> rooms(is_planar ? channels.size() : 1);
  std::vector<ByteSpan> planes(rooms.size());
  for (std::size_t i = 0; i < planes.size(); ++i) {
    GALLEY_ASSIGN(planes[i],
                  UnpackSegment(file, picture, channels[i] * grid.Area() + cell, size.height, rooms[i]));
  }
  std::vector<SampleRun> runs(channels.size());
  for (std::uint32_t y = 0; y < size.height; ++y) {
    for (std::size_t i = 0; i < runs.size(); ++i)
      runs[i] = {planes[is_planar ? i : 0].subspan(y * segment.RowSize(), segment.RowSize()),
                 is_planar ? 0 : channels[i], segment.channels};
    composer.Compose(runs, image.Row(top + y).subspan(left, size.width));
  }
  return {};
}

/// Orientations 1 to 4 start at the top left, top right, bottom right and bottom left. The next four start at
/// the same corners, and store columns in place of rows.
template <typename P>
void TurnUpright(const Picture& picture, const BasicImage<P>& stored, BasicImage<P>& image) {
  const std::uint32_t corner = (picture.orientation - 1) % 4;
  const auto [width, height] = image.Size();
  for (std::uint32_t y = 0; y < height; ++y) {
    const std::uint32_t down = corner >= 2 ? height - 1 - y : y;
    for (std::uint32_t x = 0; x < width; ++x) {
      const std::uint32_t across = corner == 1 || corner == 2 ? width - 1 - x : x;
      image.Row(y)[x] = picture.IsTransposed() ? stored.Row(across)[down] : stored.Row(down)[across];
    }
  }
}

template <typename P>
Status DecodeCells(ByteSpan file, const Picture& picture, RowComposer& composer, BasicImage<P>& image,
                   JobContext& context) {
  const bool is_upright = picture.orientation == 1;
  BasicImage<P> unturned(is_upright ? Extent{} : picture.size);
  GALLEY_TRY(DecodeInParts(picture.Grid().Area(), context, [&](std::size_t cell) {
    return DecodeCell(file, picture, cell, composer, is_upright ? image : unturned);
  }));
  if (!is_upright) TurnUpright(picture, unturned, image);
  return {};
}

}  // namespace
}  // namespace tiff

Result<ImageHeader> ReadTiffHeader(ByteSpan file) {
  GALLEY_ASSIGN(const tiff::Picture picture, tiff::Parse(file));
  return ImageHeader{
      .format = "TIFF",
      .size = picture.IsTransposed() ? Extent{picture.size.height, picture.size.width} : picture.size,
      .samples = picture.layout.Samples()};
}

Result<EmbeddedProfile> FindTiffProfile(ByteSpan file) {
  GALLEY_ASSIGN(const tiff::Picture picture, tiff::Parse(file));
  return EmbeddedProfile{picture.page.tags.Find(TiffTag::kProfile).bytes,
                         picture.layout.model == ColorModel::kPalette ? 3 : picture.layout.Colors()};
}

template <typename P>
Status DecodeTiff(ByteSpan file, BasicImage<P>& image, JobContext& context, AlphaReading alpha) {
  GALLEY_ASSIGN(const tiff::Picture picture, tiff::Parse(file));
  // A tile may be larger than its picture, and a pixel may have many channels.
  GALLEY_TRY(CheckImageLimits(picture.segment.size, context));
  GALLEY_TRY(context.CheckLimit(Limit::kUnpackedBytes, std::uint64_t{picture.segment.RowSize()} *
                                                           picture.segment.size.height * picture.planes));

  RowComposer composer(file, picture.layout, alpha);
  GALLEY_TRY(tiff::DecodeCells(file, picture, composer, image, context));
  composer.Report(context);
  if (picture.page.has_others)
    context.Warn("the TIFF has several pages, and only the first is cooked",
                 "save each page as a file of its own");
  return {};
}

template Status DecodeTiff(ByteSpan, Image&, JobContext&, AlphaReading);
template Status DecodeTiff(ByteSpan, FloatImage&, JobContext&, AlphaReading);

}  // namespace galley
