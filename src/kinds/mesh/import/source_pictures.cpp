#include "kinds/mesh/import/source_pictures.h"

#include <algorithm>
#include <cstdlib>

#include "base/serial.h"
#include "base/text.h"
#include "base/try.h"
#include "kinds/texture/image_file.h"
#include "kinds/texture/side_decoding.h"

namespace galley::mesh {

void Fields(auto& visit, Is<PictureTraits> auto& traits) {
  visit(traits.is_normal_map, traits.is_opaque, traits.has_mask_in_alpha);
}

namespace {

Result<Image> DecodeQuietly(ByteSpan file, JobContext& context) {
  SideDecoding quiet(context);
  return DecodeImage(file, quiet);
}

/// JPEG and dithering move a channel by up to this much.
constexpr int kChannelNoise = 10;

bool IsGrey(Pixel pixel) {
  const auto [low, high] = std::minmax({ChannelOf(pixel, 0), ChannelOf(pixel, 1), ChannelOf(pixel, 2)});
  return high - low <= kChannelNoise;
}

/// A normal map's vectors point out of the surface. Either they are of unit length, or they lean to no side
/// on average. A map of two channels has no blue, and so only the second test applies to it.
bool LooksLikeNormals(std::span<const Pixel> pixels) {
  std::int64_t count = 0;
  std::int64_t grey = 0;
  std::int64_t unit = 0;
  std::int64_t without_blue = 0;
  std::array<std::int64_t, 3> sum{};
  for (const Pixel pixel : pixels) {
    // A baker leaves the space between UV islands black.
    if (IsGrey(pixel) && ChannelOf(pixel, 2) <= kChannelNoise) continue;
    const int x = 2 * ChannelOf(pixel, 0) - 255;
    const int y = 2 * ChannelOf(pixel, 1) - 255;
    const int z = 2 * ChannelOf(pixel, 2) - 255;
    const int squared_length = x * x + y * y + z * z;
    ++count;
    grey += IsGrey(pixel) ? 1 : 0;
    unit += z > 0 && squared_length > 243 * 243 && squared_length < 267 * 267 ? 1 : 0;
    without_blue += ChannelOf(pixel, 2) <= kChannelNoise ? 1 : 0;
    sum = {sum[0] + x, sum[1] + y, sum[2] + z};
  }
  const auto is_most = [&](std::int64_t part) { return part * 10 >= count * 9; };
  if (is_most(grey)) return false;
  const std::int64_t lean = std::max(std::abs(sum[0]), std::abs(sum[1])) / count;
  const std::int64_t height = sum[2] / count;
  return (is_most(unit) && height > 170) || (lean < 48 && height > 100) ||
         (lean < 24 && is_most(without_blue));
}

/// Pixels that are wholly clear do not count, since editors leave any colour in them.
bool ColorCanBeMask(std::span<const Pixel> pixels) {
  std::size_t count = 0;
  std::size_t grey = 0;
  int darkest = 255;
  int lightest = 0;
  for (const Pixel pixel : pixels) {
    if (ChannelOf(pixel, 3) == 0) continue;
    ++count;
    grey += IsGrey(pixel) ? 1U : 0U;
    darkest = std::min<int>(darkest, ChannelOf(pixel, 0));
    lightest = std::max<int>(lightest, ChannelOf(pixel, 0));
  }
  return lightest - darkest > kChannelNoise && grey * 10 >= count * 9;
}

std::string ComparablePath(std::string_view path) {
  std::string comparable = AsciiLower(path);
  std::ranges::replace(comparable, '\\', '/');
  return comparable.starts_with("./") ? comparable.substr(2) : comparable;
}

}  // namespace

PictureTraits TraitsOfPixels(std::span<const Pixel> pixels) {
  std::uint8_t clearest = 255;
  std::uint8_t densest = 0;
  for (const Pixel pixel : pixels) {
    clearest = std::min(clearest, ChannelOf(pixel, 3));
    densest = std::max(densest, ChannelOf(pixel, 3));
  }
  return {.is_normal_map = LooksLikeNormals(pixels),
          .is_opaque = clearest == 255,
          .has_mask_in_alpha = densest - clearest > kChannelNoise && !ColorCanBeMask(pixels)};
}

const Result<PictureTraits>& SourcePictures::Traits(std::size_t image) {
  const auto known = traits_.find(image);
  return (known != traits_.end() ? known : traits_.emplace(image, ReadTraits(images_[image])).first)->second;
}

Result<PictureTraits> SourcePictures::ReadTraits(const SourceImage& image) {
  const auto derive = [&](ByteSpan file) -> Result<Bytes> {
    GALLEY_ASSIGN(const Image picture, DecodeQuietly(file, context_));
    return Pack(TraitsOfPixels(picture.Pixels()));
  };
  GALLEY_ASSIGN(const Bytes packed, image.embedded ? derive(*image.embedded)
                                                   : context_.ReadDerived(image.path, image.search,
                                                                          AsBytes("picture traits"), derive));
  if (const std::optional<PictureTraits> traits = Unpack<PictureTraits>(packed)) return *traits;
  return Invalid("what the store holds about the image is damaged");
}

Result<ByteSpan> SourcePictures::File(std::size_t image) {
  const SourceImage& source = images_[image];
  if (source.embedded) return *source.embedded;
  return context_.Read(source.path, source.search);
}

bool SourcePictures::AreSame(std::size_t first, std::size_t second) const {
  const SourceImage& a = images_[first];
  const SourceImage& b = images_[second];
  if (first == second) return true;
  if (a.embedded && b.embedded) return std::ranges::equal(*a.embedded, *b.embedded);
  return !a.embedded && !b.embedded && ComparablePath(a.path) == ComparablePath(b.path);
}

std::string_view SourcePictures::NameOf(std::size_t image) const {
  const std::string_view name = images_[image].embedded ? images_[image].name : images_[image].path;
  return name.substr(name.find_last_of("/\\") + 1);
}

}  // namespace galley::mesh
