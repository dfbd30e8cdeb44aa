#include "kinds/texture/convert.h"

#include "base/text.h"
#include "base/try.h"
#include "formats/texture/texture_format.h"
#include "kinds/texture/cook.h"
#include "kinds/texture/export.h"
#include "kinds/texture/image_file.h"
#include "kinds/texture/usage.h"

namespace galley {
namespace {

Settings WithUsage(Settings settings, std::string_view base_name) {
  TextureUsage usage = UsageFromPath(base_name).usage;
  // Whoever names a format and no usage wants these pixels in it, so a guess must not renormalise them.
  if (usage == TextureUsage::kNormal && settings.values.contains("format")) usage = TextureUsage::kData;
  settings.values.emplace("usage", std::string(ToString(usage)));
  return settings;
}

}  // namespace

Result<ConvertedImage> ConvertImage(ByteSpan image_file, std::string_view file_name,
                                    std::string_view output_extension, JobContext& context) {
  if (output_extension != "dds" && output_extension != "ktx2") {
    return Unsupported("a texture cannot be written as ." + std::string(output_extension),
                       "use .dds or .ktx2");
  }
  const std::string_view base_name = file_name.substr(file_name.find_last_of("/\\") + 1);
  GALLEY_ASSIGN(const TextureSettings settings,
                ParseTextureSettings(WithUsage(context.GetSettings(), base_name)));
  GALLEY_ASSIGN(const ImageHeader header, ReadImageHeader(image_file));
  if (header.format != "plain")
    WarnIfMisnamed(header, AsciiLower(base_name.substr(base_name.rfind('.') + 1)), context);

  GALLEY_ASSIGN(CookedTexture cooked, CookTexture(image_file, settings, context));
  GALLEY_ASSIGN(const TextureView texture, TextureView::Open(cooked.ktx2));
  GALLEY_ASSIGN(Bytes file,
                output_extension == "dds" ? WriteDds(texture, 0) : Result<Bytes>(std::move(cooked.ktx2)));
  return ConvertedImage{std::move(file), texture.Width(), texture.Height(),
                        std::string(InfoOf(texture.Format()).name), cooked.encode_time};
}

}  // namespace galley
