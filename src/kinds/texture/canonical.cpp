#include "kinds/texture/canonical.h"

#include "base/try.h"
#include "galley/environment_view.h"
#include "kinds/texture/image_file.h"
#include "kinds/texture/panorama.h"
#include "kinds/texture/settings.h"
#include "kinds/texture/usage.h"

namespace galley {

Settings ToSettings(const TextureRequest& request) {
  Settings settings;
  settings.Set("usage", std::string(ToString(request.usage)));
  if (request.alpha_cutoff) settings.Set("alpha_cutoff", double{*request.alpha_cutoff});
  if (request.ignores_alpha) settings.Set("ignores_alpha", true);
  if (request.channel != DataChannel::kAsItIs)
    settings.Set("channel", std::string(kDataChannelNames.at(static_cast<std::size_t>(request.channel))));
  settings.Set("wrap_u", request.wraps_u);
  settings.Set("wrap_v", request.wraps_v);
  if (request.is_exact) settings.Set("exact", true);
  if (request.is_shading) settings.Set("is_shading", true);
  if (request.alpha_is_data) settings.Set("alpha_is_data", true);
  if (request.ignores_profile) settings.Set("ignores_profile", true);
  if (request.is_opengl) settings.Set("is_opengl", true);
  return settings;
}

Result<ImportedAsset> EmbeddedTexture(std::string name, ByteSpan image_file) {
  GALLEY_ASSIGN(const ImageHeader header, ReadImageHeader(image_file));
  return ImportedAsset{.kind = Kind(kTextureKind),
                       .name = std::move(name),
                       .product = {image_file.begin(), image_file.end()},
                       .cook_memory = CookMemory(header)};
}

Status CheckEmbeddedLimits(ByteSpan image_file, JobContext& context) {
  const Result<ImageHeader> header = ReadImageHeader(image_file);
  return header ? CheckImageLimits(header->LayerSize(), context, header->layers) : Status();
}

void AddMainImage(ImportContext& context, const ImageHeader& header, Bytes product) {
  const Settings& chosen = context.GetSettings();
  const bool is_source = product.empty();
  const bool is_said_to_be_light = chosen.Get<std::string>("usage") == "hdr";
  const bool is_panorama =
      header.samples == SampleType::kFloat && header.layout == TextureLayout::kFlat &&
      header.size.width == 2 * header.size.height &&
      chosen.values.size() == (is_said_to_be_light ? 1 + chosen.values.count(kNamedAsDataSetting) : 0) &&
      (is_said_to_be_light ||
       !PixelsSayData(is_source ? context.Source() : ByteSpan(product), header, context));
  context.Add({.kind = Kind(is_panorama ? EnvironmentView::kKind : kTextureKind),
               .product = std::move(product),
               .product_is_source = is_source,
               .cook_memory = CookMemory(header)});
}

}  // namespace galley
