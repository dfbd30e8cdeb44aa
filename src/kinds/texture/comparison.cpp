#include "kinds/texture/comparison.h"

#include <cmath>

#include "base/try.h"
#include "codecs/alpha.h"
#include "formats/texture/texture_format.h"
#include "kinds/texture/export.h"
#include "kinds/texture/pass_through.h"
#include "kinds/texture/treatment.h"

namespace galley {
namespace {

Image AsShown(Image image, const Treatment& /*treatment*/) {
  return image;
}

Image AsShown(FloatImage image, const Treatment& treatment) {
  ChangeTransfer(treatment.preparation.HeldTransfer(), TransferOf(treatment.settings.role.usage),
                 image.Pixels());
  return ToImage(image);
}

/// Returns the largest mip as the encoder got it, with its layers side by side.
template <typename P>
Result<Image> ReferencePicture(ByteSpan image_file, const Treatment& treatment, TextureFormat format,
                               JobContext& context) {
  GALLEY_ASSIGN(BasicImage<P> picture, DecodePicture<P>(image_file, context));
  const ChannelSurvey survey = treatment.preparation.PrepareWhole(picture, context);
  MipRecipe recipe = treatment.RecipeOf(format, survey);
  recipe.mip_count = 1;
  std::vector<Image> layers;
  for (BasicImage<P>& layer : treatment.LayersOf(std::move(picture), survey, context)) {
    const double coverage = CoverageOf(layer, recipe, context);
    GALLEY_ASSIGN(std::vector<BasicImage<P>> chain,
                  BuildMipChain(std::move(layer), recipe, coverage, context));
    layers.push_back(AsShown(std::move(chain.back()), treatment));
  }
  return SideBySide(std::move(layers));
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
  GALLEY_ASSIGN(const ImageHeader header, ReadImageHeader(image_file));
  GALLEY_ASSIGN(const Treatment treatment, Treatment::Of(image_file, header, context.GetSettings()));
  const TextureSettings& settings = treatment.settings;
  GALLEY_ASSIGN(const TextureView texture, TextureView::Open(ktx2));
  const auto reference =
      header.samples == SampleType::k8Bits ? ReferencePicture<Pixel> : ReferencePicture<Light>;
  GALLEY_ASSIGN(Image cooked, DecodeForViewing(texture, 0, ktx2));
  // Blocks that have passed through were never prepared or encoded.
  GALLEY_ASSIGN(Image source, HasBlocksOf(image_file, texture.Mip(0).bytes)
                                  ? Image::CopyOf(cooked.View(), cooked.Size())
                                  : reference(image_file, treatment, texture.Format(), context));
  if (source.Size() != cooked.Size()) return Invalid("the texture was not cooked from this picture");

  const bool needs_alpha = !settings.ignores_alpha && !IsOpaque(source.Pixels());
  const auto channels = static_cast<int>(std::min(ChannelCountOf(texture), needs_alpha ? 4U : 3U));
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
