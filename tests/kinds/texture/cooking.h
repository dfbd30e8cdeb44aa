// Runs the texture steps as the pipeline would, on pictures that tests paint.
#pragma once

#include "codecs/pictures.h"
#include "kinds/texture/export.h"
#include "kinds/texture/image_file.h"
#include "support/fake_contexts.h"
#include "support/kind_modules.h"
#include "support/png_builder.h"
#include "support/results.h"

namespace galley::test {

inline Bytes ToPng(const Image& image) {
  return MakePng(image.Size().width, image.Size().height, image.View());
}

inline Result<Image> Decode(ByteSpan file) {
  FakeCookContext context;
  return DecodeImage(file, context);
}

inline std::vector<Pixel> PixelsOf(const Image& image) {
  return {image.Pixels().begin(), image.Pixels().end()};
}

inline Bytes Cook(const Image& image, const Settings& chosen, FakeCookContext& context) {
  const Module module = MakeTextureModule();
  context.product = ToPng(image);
  const CookPlan plan = Ok(module.cooker->Plan({.source = "a.png", .chosen = chosen})).at(0);
  context.settings = plan.settings;
  context.spare_settings = plan.spare_settings;
  return Ok(module.cooker->Cook(context));
}

inline Bytes Cook(const Image& image, const Settings& chosen = {}) {
  FakeCookContext context;
  return Cook(image, chosen, context);
}

/// Largest first.
inline std::vector<Image> Mips(ByteSpan cooked) {
  const TextureView view = Ok(TextureView::Open(cooked));
  std::vector<Image> mips;
  for (std::uint32_t level = 0; level < view.MipCount(); ++level)
    mips.push_back(Ok(DecodeMip(view, level, false)));
  return mips;
}

}  // namespace galley::test
