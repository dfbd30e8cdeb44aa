#include "kinds/texture/comparison.h"

#include <cmath>

#include "base/try.h"
#include "codecs/alpha.h"
#include "formats/texture/texture_format.h"
#include "kinds/texture/export.h"
#include "kinds/texture/image_file.h"
#include "kinds/texture/layers.h"
#include "kinds/texture/mip_chain.h"

namespace galley {
namespace {

template <typename P>
Result<BasicImage<P>> AsEncoderGotIt(BasicImage<P> picture, TextureSettings settings, JobContext& context) {
  settings.mips = false;
  GALLEY_ASSIGN(const LayerPlan plan, PlanLayers(picture.Size(), settings));
  std::vector<BasicImage<P>> layers = CutLayers(std::move(picture), plan);
  for (BasicImage<P>& layer : layers) {
    GALLEY_ASSIGN(std::vector<BasicImage<P>> chain, BuildMipChain(std::move(layer), settings, context));
    layer = std::move(chain.back());
  }
  if (layers.size() == 1) return std::move(layers.front());
  const Extent size = layers.front().Size();
  BasicImage<P> all({size.width * static_cast<std::uint32_t>(layers.size()), size.height});
  for (std::size_t layer = 0; layer < layers.size(); ++layer) {
    for (std::uint32_t y = 0; y < size.height; ++y)
      std::ranges::copy(layers[layer].Row(y), all.Row(y).subspan(layer * size.width).begin());
  }
  return all;
}

Result<Image> ReferencePicture(ByteSpan image_file, const TextureSettings& settings, JobContext& context) {
  GALLEY_ASSIGN(const ImageHeader header, ReadImageHeader(image_file));
  const Transfer transfer = TransferOf(settings.role.usage);
  if (header.is_hdr && InfoOf(settings.format).is_float) {
    GALLEY_ASSIGN(HalfImage light, DecodeHalfImage(image_file, context));
    GALLEY_ASSIGN(const HalfImage shaped, AsEncoderGotIt(std::move(light), settings, context));
    return ToImage(shaped, transfer);
  }
  GALLEY_ASSIGN(Image picture, DecodeImage(image_file, context, transfer));
  return AsEncoderGotIt(std::move(picture), settings, context);
}

int ChannelsHeld(TextureFormat format, bool needs_alpha) {
  using enum TextureFormat;
  if (format == kBc4) return 1;
  if (format == kBc5 || format == kEacRg11) return 2;
  return needs_alpha && format != kBc1 && format != kBc6h && format != kEtc2Rgb ? 4 : 3;
}

std::optional<double> PeakSignalToNoise(const Image& source, const Image& cooked, int channels) {
  std::uint64_t squares = 0;
  for (std::size_t i = 0; i < source.Size().Area(); ++i) {
    for (int channel = 0; channel < channels; ++channel) {
      const int error = ChannelOf(source.Pixels()[i], channel) - ChannelOf(cooked.Pixels()[i], channel);
      squares += static_cast<std::uint64_t>(error * error);
    }
  }
  if (squares == 0) return std::nullopt;
  const double samples = static_cast<double>(source.Size().Area()) * channels;
  return 10 * std::log10(255.0 * 255.0 * samples / static_cast<double>(squares));
}

}  // namespace

Result<TextureComparison> CompareWithSource(ByteSpan image_file, ByteSpan ktx2, JobContext& context) {
  GALLEY_ASSIGN(const TextureSettings settings, ParseTextureSettings(context.GetSettings()));
  GALLEY_ASSIGN(const TextureView texture, TextureView::Open(ktx2));
  GALLEY_ASSIGN(Image source, ReferencePicture(image_file, settings, context));
  GALLEY_ASSIGN(Image cooked, DecodeForViewing(texture, 0, ktx2));
  if (source.Size() != cooked.Size()) return Invalid("the texture was not cooked from this picture");

  const int channels = ChannelsHeld(texture.Format(), !settings.ignores_alpha && !IsOpaque(source.Pixels()));
  if (settings.ignores_alpha) {
    // No material reads it, so it must not hide the colours that they do read.
    for (Image* image : {&source, &cooked}) {
      for (Pixel& pixel : image->Pixels()) pixel |= MakePixel(0, 0, 0);
    }
  }
  const std::optional<double> psnr = PeakSignalToNoise(source, cooked, channels);
  return TextureComparison{std::move(source), std::move(cooked),
                           std::string("RGBA", static_cast<std::size_t>(channels)), psnr};
}

}  // namespace galley
