#include "kinds/texture/placeholder.h"

#include <cstring>

#include "codecs/image.h"
#include "formats/texture/ktx2.h"
#include "kinds/texture/usage.h"

namespace galley {

Placeholder MakePlaceholderTexture(TextureUsage usage) {
  constexpr std::uint32_t kSide = 8;
  const bool is_color = usage != TextureUsage::kNormal && usage != TextureUsage::kData;
  // Every platform samples RGBA8, so one name can mean the same bytes on all.
  Ktx2File file({.format = TextureFormat::kRgba8,
                 .srgb = is_color,
                 .width = kSide,
                 .height = kSide,
                 .usage = ToString(usage)});
  for (std::uint32_t i = 0; i < kSide * kSide; ++i) {
    const bool lit = (i % kSide < kSide / 2) == (i / kSide < kSide / 2);
    Pixel pixel = lit ? MakePixel(255, 0, 255) : MakePixel(0, 0, 0);
    if (usage == TextureUsage::kNormal) pixel = MakePixel(128, 128, 255);
    if (usage == TextureUsage::kData) pixel = MakePixel(255, 255, 255);
    std::memcpy(&file.Mip(0)[i * sizeof(pixel)], &pixel, sizeof(pixel));
  }
  return {"missing_" + std::string(ToString(usage)), file.Take()};
}

}  // namespace galley
