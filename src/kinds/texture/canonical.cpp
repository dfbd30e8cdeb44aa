#include "kinds/texture/canonical.h"

#include <array>

namespace galley {

Settings ToSettings(const TextureRequest& request) {
  constexpr std::array<const char*, 5> kUsages = {"color", "normal", "data", "hdr", "ui"};
  Settings settings;
  settings.Set("usage", std::string(kUsages.at(static_cast<std::size_t>(request.usage))));
  if (request.alpha_cutoff) settings.Set("alpha_cutoff", double{*request.alpha_cutoff});
  if (request.ignores_alpha) settings.Set("ignores_alpha", true);
  settings.Set("wrap", request.wraps);
  return settings;
}

Result<ImportedAsset> EmbeddedTexture(std::string name, ByteSpan image_file) {
  return ImportedAsset{
      .kind = Kind(kTextureKind), .name = std::move(name), .product = {image_file.begin(), image_file.end()}};
}

}  // namespace galley
