// Everything that decides how one picture becomes a texture.
#pragma once

#include "kinds/texture/encode.h"
#include "kinds/texture/format_choice.h"
#include "kinds/texture/layers.h"
#include "kinds/texture/mip_chain.h"
#include "kinds/texture/preparation.h"

namespace galley {

/// The part of the decision that comes before the pixels are prepared.
struct Treatment {
  static Result<Treatment> Of(ByteSpan image_file, const ImageHeader& header, const Settings& settings);

  PictureFacts FactsOf(const ChannelSurvey& survey) const {
    return {samples, survey, ShrunkSize(layers.size, settings)};
  }
  Encoding EncodingOf(const FormatChoice& choice) const;
  MipRecipe RecipeOf(TextureFormat format, const ChannelSurvey& survey) const;
  Ktx2Description Describe(const Encoding& encoding, const MipRecipe& recipe) const;

  /// Cuts a prepared picture into its layers, and fills their invisible texels.
  template <typename P>
  std::vector<BasicImage<P>> LayersOf(BasicImage<P> picture, const ChannelSurvey& survey,
                                      JobContext& context) const;

  SampleType samples;
  TextureSettings settings;
  LayerPlan layers;
  Preparation preparation;
};

/// Decodes to the pixels that suit a file: Pixel for one of 8 bits, and Light for any other.
template <typename P>
Result<BasicImage<P>> DecodePicture(ByteSpan image_file, JobContext& context) {
  const AlphaReading alpha = ReadSettings<TextureSettings>(context.GetSettings()).alpha;
  if constexpr (std::is_same_v<P, Pixel>) {
    return DecodeImage(image_file, context, alpha);
  } else {
    return DecodeFloatImage(image_file, context, alpha);
  }
}

}  // namespace galley
