#include <algorithm>

#include "formats/texture/texture_format.h"
#include "fuzz/targets/checks.h"
#include "fuzz/targets/walks.h"
#include "galley/atlas_view.h"
#include "galley/environment_view.h"
#include "galley/material_view.h"

namespace galley::fuzz {

void WalkMips(const TextureView& texture) {
  Require(texture.VulkanFormat() != 0 && texture.FirstMip() < texture.MipCount(), "a texture has a mip");
  for (std::uint32_t level = texture.FirstMip(); level < texture.MipCount(); ++level) {
    for (const std::uint32_t slice : {0U, texture.SliceCount() - 1}) {
      const TextureMip mip = texture.Mip(level, slice);
      Require(mip.width == std::max(texture.Width() >> level, 1U) &&
                  mip.bytes.size() == InfoOf(texture.Format()).SizeOf(mip.width, mip.height),
              "a mip has the bytes that a GPU will read");
      Touch(mip.bytes);
    }
  }
}

bool WalkTexture(const SlicedBytes& bytes) {
  if (const Result<EnvironmentView> environment = EnvironmentView::Open(bytes)) {
    Require(environment->Specular().IsCube(), "an environment is a cube");
    (void)environment->Irradiance({0, 1, 0});
  }
  const Result<TextureView> texture = TextureView::Open(bytes);
  if (texture) WalkMips(*texture);
  return static_cast<bool>(texture);
}

bool WalkAtlas(ByteSpan bytes) {
  const Result<AtlasView> atlas = AtlasView::Open(bytes);
  if (!atlas) return false;
  for (std::uint32_t i = 0; i < atlas->SpriteCount(); ++i) {
    const Sprite sprite = atlas->SpriteAt(i);
    RequireBelow(sprite.page, atlas->PageCount());
    RequireRun(sprite.x, sprite.width, atlas->PageSize(sprite.page)[0]);
    RequireRun(sprite.y, sprite.height, atlas->PageSize(sprite.page)[1]);
    Touch(sprite.name);
    (void)atlas->FindSprite(sprite.name);
  }
  return true;
}

bool WalkMaterial(ByteSpan bytes) {
  const Result<MaterialView> material = MaterialView::Open(bytes);
  if (!material) return false;
  (void)material->Factors(), (void)material->IsDoubleSided(), (void)material->IsUnlit();
  (void)material->ShaderCount();
  Require(material->GetAlphaMode() <= AlphaMode::kBlend, "an alpha mode is known");
  Touch(material->Keywords());
  for (std::uint32_t i = 0; i < material->TextureCount(); ++i) {
    const MaterialTexture texture = material->Texture(i);
    const TextureSampler& sampler = texture.sampler;
    Require(std::max(sampler.wrap_u, sampler.wrap_v) <= TextureWrap::kMirror &&
                std::max(sampler.mag_filter, sampler.min_filter) <= TextureFilter::kNearest &&
                sampler.mip_filter <= MipFilter::kNone,
            "a sampler's modes are known");
    Touch(texture.role);
    (void)material->FindTexture(texture.role);
  }
  for (std::uint32_t i = 0; i < material->ParameterCount(); ++i) {
    const MaterialParameter parameter = material->Parameter(i);
    RequireRun(0, parameter.count, parameter.numbers.size());
    Touch(parameter.name), Touch(parameter.text);
    (void)material->FindParameter(parameter.name);
  }
  return true;
}

}  // namespace galley::fuzz
