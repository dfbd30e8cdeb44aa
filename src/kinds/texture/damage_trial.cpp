#include "kinds/texture/damage_trial.h"

#include "base/try.h"

namespace galley {
namespace {

/// An error of more than this many 255ths shows in a texel that is seen by itself.
constexpr int kVisibleError = 16;

/// An error of more than this makes a texel another colour.
constexpr int kGlaringError = 48;

/// A picture up to this size is an icon, a swatch or a tile, whose every texel counts.
constexpr std::size_t kTinyPicture = std::size_t{64} * 64;

/// A picture up to this size is kept exact if most of it would be wrong, as noise would.
constexpr std::size_t kSmallPicture = std::size_t{256} * 256;

/// A picture up to this size is kept exact if it is pixel art. So is any `ui` picture.
constexpr std::size_t kLargestPixelArt = std::size_t{1024} * 1024;

/// Each strip that is tried is a whole number of blocks high in every default format. No other is tried.
constexpr std::uint32_t kTrialRows = 12;

/// Pixel art has few colours. A gray photograph, or one that was reduced to a palette, has more than 64, and
/// seldom repeats a texel.
template <typename P>
bool IsPixelArt(const BasicImage<P>& picture, bool hides_texels) {
  std::vector<Pixel> colors;
  std::size_t visible = 0;
  std::size_t repeats = 0;
  std::optional<Pixel> last;
  for (const P& each : picture.Pixels()) {
    const Pixel pixel = ToPixel(each);
    if (hides_texels && ChannelOf(pixel, 3) == 0) continue;
    ++visible;
    if (std::exchange(last, pixel) == pixel) {
      ++repeats;
    } else if (const auto place = std::ranges::lower_bound(colors, pixel);
               place == colors.end() || *place != pixel) {
      if (colors.size() == 256) return false;
      colors.insert(place, pixel);
    }
  }
  const bool is_gray =
      std::ranges::all_of(colors, [](Pixel color) { return ((color ^ color >> 8U) & 0xffffU) == 0; });
  return is_gray ? colors.size() <= 16 : colors.size() <= 64 || 2 * repeats >= visible;
}

struct DamageCount {
  std::size_t texels = 0;
  std::size_t damaged = 0;
  bool has_glaring = false;

  void Add(const Image& source, const Image& cooked, int channels, bool hides_texels) {
    for (std::size_t i = 0; i < source.Size().Area(); ++i) {
      const Pixel wanted = source.Pixels()[i];
      const int opacity = hides_texels ? ChannelOf(wanted, 3) : 255;
      int worst = 0;
      for (int c = 0; c < channels; ++c)
        worst = std::max(worst, std::abs(ChannelOf(wanted, c) - ChannelOf(cooked.Pixels()[i], c)) *
                                    (c < 3 ? opacity : 255));
      texels += opacity > 0 ? 1 : 0;
      damaged += worst > 255 * kVisibleError ? 1 : 0;
      has_glaring |= worst > 255 * kGlaringError;
    }
  }
};

Image AsStored(Image strip, const Encoding& /*encoding*/) {
  return strip;
}

Image AsStored(FloatImage strip, const Encoding& encoding) {
  ChangeTransfer(encoding.held, encoding.stored, strip.Pixels());
  return ToImage(strip);
}

/// Returns evenly spaced strips of the picture, one below the other, of about `wanted` pixels in all.
template <typename P>
BasicImage<P> SampleStrips(const BasicImage<P>& picture, std::size_t wanted) {
  const auto [width, height] = picture.Size();
  const auto step = static_cast<std::uint32_t>((picture.Size().Area() + wanted - 1) / wanted);
  const std::uint32_t count = height / kTrialRows / step;
  if (step == 1 || count == 0) return picture.Cut(0, 0, picture.Size());
  BasicImage<P> sample({width, count * kTrialRows});
  for (std::uint32_t y = 0; y < sample.Size().height; ++y)
    std::ranges::copy(picture.Row((y / kTrialRows * step + step / 2) * kTrialRows + y % kTrialRows),
                      sample.Row(y).begin());
  return sample;
}

}  // namespace

template <typename P>
Result<bool> WouldBeDamaged(const BasicImage<P>& picture, const Encoding& encoding,
                            const TextureSettings& settings) {
  const TextureFormatInfo& info = InfoOf(encoding.format);
  const std::size_t area = picture.Size().Area();
  if (info.block_side == 1 || info.IsWide()) return false;
  const bool may_be_art = area <= kLargestPixelArt || settings.role.usage == TextureUsage::kUi;
  const bool is_art = may_be_art && IsPixelArt(picture, settings.AlphaIsOpacity());
  if (!is_art && area > kSmallPicture) return false;

  const Image source = AsStored(SampleStrips(picture, is_art ? kSmallPicture : 2 * kTinyPicture), encoding);
  const Extent size = source.Size();
  Bytes blocks(static_cast<std::size_t>(info.SizeOf(size.width, size.height)));
  // The quality is fixed, so that a quick cook and a careful one choose the same format.
  GALLEY_TRY(EncodeImage({encoding.format, Quality::kNormal, encoding.stored, encoding.stored},
                         source.Cut(0, 0, size), blocks));
  GALLEY_ASSIGN(const Image cooked, DecodeTexels(encoding.format, encoding.IsSrgbFormat(), blocks, size));
  DamageCount count;
  count.Add(source, cooked, static_cast<int>(std::min(info.ChannelCount(), settings.ignores_alpha ? 3U : 4U)),
            settings.AlphaIsOpacity());

  if (count.has_glaring && (is_art || area <= kTinyPicture)) return true;
  const double tolerated = is_art ? 0.001 : area <= kTinyPicture ? 0.05 : 0.5;
  return static_cast<double>(count.damaged) > tolerated * static_cast<double>(count.texels);
}

template Result<bool> WouldBeDamaged(const Image&, const Encoding&, const TextureSettings&);
template Result<bool> WouldBeDamaged(const FloatImage&, const Encoding&, const TextureSettings&);

}  // namespace galley
