#include "kinds/texture/treatment.h"

#include "base/try.h"
#include "kinds/texture/bleed.h"
#include "kinds/texture/block_format.h"
#include "kinds/texture/block_grids.h"

namespace galley {

Result<Treatment> Treatment::Of(ByteSpan image_file, const ImageHeader& header, const Settings& settings) {
  GALLEY_ASSIGN(TextureSettings parsed, ParseTextureSettings(settings));
  GALLEY_ASSIGN(LayerPlan layers, PlanLayers(header, parsed));
  if (layers.layout == TextureLayout::kCube) parsed.wrap = {};
  if (layers.layout == TextureLayout::kVolume) {
    // Few GPUs sample a compressed 3D texture of the mobile formats, and none can do with a flat picture's
    // mips.
    parsed.mips = false;
    parsed.exact = parsed.exact.value_or(true);
  }
  return Treatment{header.samples, parsed, std::move(layers),
                   Preparation(image_file, header.samples, parsed)};
}

Encoding Treatment::EncodingOf(const FormatChoice& choice) const {
  const TextureFormat format = choice.format;
  return {format,
          settings.quality,
          preparation.HeldTransfer(),
          InfoOf(format).is_float ? Transfer::kLinear : TransferOf(settings.role.usage),
          {HasRdo(format) ? settings.rdo : 0, ContentOf(settings.role.usage)},
          choice.astc_channels};
}

MipRecipe Treatment::RecipeOf(TextureFormat format, const ChannelSurvey& survey) const {
  return {layers.size, settings, format, samples, preparation.HeldTransfer(), survey.IsOpaque()};
}

Ktx2Description Treatment::Describe(const Encoding& encoding, const MipRecipe& recipe) const {
  const auto count = static_cast<std::uint32_t>(layers.cells.size());
  const Extent original = recipe.pads ? recipe.shrunk : Extent{};
  return {.format = encoding.format,
          .srgb = encoding.IsSrgbFormat(),
          .width = recipe.top.width,
          .height = recipe.top.height,
          .mip_count = recipe.mip_count,
          .usage = ToString(settings.role.usage),
          .layers = layers.layout == TextureLayout::kArray ? count : 0,
          .is_cube = layers.layout == TextureLayout::kCube,
          .premultiplied = settings.premultiply,
          .depth = layers.layout == TextureLayout::kVolume ? count : 0,
          .original_size = {original.width, original.height},
          .has_green_in_alpha = encoding.astc_channels == AstcChannels::kRedGreen};
}

template <typename P>
std::vector<BasicImage<P>> Treatment::LayersOf(BasicImage<P> picture, const ChannelSurvey& survey,
                                               JobContext& context) const {
  std::vector<BasicImage<P>> cut = CutLayers(std::move(picture), layers);
  if (settings.bleed && settings.AlphaIsOpacity() && !settings.lut && !survey.IsOpaque()) {
    for (BasicImage<P>& layer : cut) BleedColor(layer, settings.wrap, context);
  }
  return cut;
}

template std::vector<Image> Treatment::LayersOf(Image, const ChannelSurvey&, JobContext&) const;
template std::vector<FloatImage> Treatment::LayersOf(FloatImage, const ChannelSurvey&, JobContext&) const;

}  // namespace galley
