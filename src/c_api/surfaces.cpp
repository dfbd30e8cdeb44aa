// Textures, materials and shaders.
#include "base/try.h"
#include "c_api/convert.h"
#include "galley/material_view.h"
#include "galley/shader_view.h"
#include "galley/texture_view.h"

using namespace galley;
using namespace galley::c_api;

static_assert(AreNumberedAlike(AlphaMode::kBlend, GALLEY_BLEND));
static_assert(AreNumberedAlike(TextureWrap::kMirror, GALLEY_MIRROR));
static_assert(AreNumberedAlike(TextureFilter::kNearest, GALLEY_NEAREST));
static_assert(AreNumberedAlike(MipFilter::kNone, GALLEY_NO_MIPS));
static_assert(AreNumberedAlike(ShaderTarget::kDxil, GALLEY_DXIL));

galley_status galley_texture_open(const galley_data* data, galley_texture* texture) {
  return Opened(TextureView::Open(FromC(*data)), texture, [&](const TextureView& view) {
    *texture = {view.VulkanFormat(), view.Width(),         view.Height(),        view.MipCount(),
                view.FirstMip(),     view.LayerCount(),    view.IsCube(),        view.IsPremultiplied(),
                view.Depth(),        view.OriginalWidth(), view.OriginalHeight()};
    for (std::size_t c = 0; c < 4; ++c)
      texture->swizzle[c] = "rgba01"[static_cast<std::size_t>(view.GetSwizzle()[c])];
  });
}

galley_status galley_texture_mip(const galley_texture* texture, uint32_t level, uint32_t layer_or_face,
                                 galley_mip* mip) {
  const auto view = LoadView<TextureView>(texture->inner.words);
  if (level >= view.MipCount()) return NoSuch("mip", level, view.MipCount());
  if (layer_or_face >= view.SliceCount()) return NoSuch("layer or face", layer_or_face, view.SliceCount());
  if (level < view.FirstMip())
    return Failed({ErrorCode::kBusy, "that mip is not in memory", "start from first_mip"});
  const TextureMip found = view.Mip(level, layer_or_face);
  *mip = {found.width, found.height, ToC(found.bytes)};
  return GALLEY_OK;
}

galley_status galley_material_open(const galley_data* data, galley_material* material) {
  return Opened(MaterialView::Open(FromC(*data).Head()), material, [&](const MaterialView& view) {
    const MaterialFactors factors = view.Factors();
    *material = {.metallic = factors.metallic,
                 .roughness = factors.roughness,
                 .normal_scale = factors.normal_scale,
                 .occlusion_strength = factors.occlusion_strength,
                 .alpha_cutoff = factors.alpha_cutoff,
                 .alpha_mode = static_cast<galley_alpha_mode>(view.GetAlphaMode()),
                 .is_double_sided = view.IsDoubleSided(),
                 .is_unlit = view.IsUnlit(),
                 .texture_count = view.TextureCount(),
                 .shader_count = view.ShaderCount(),
                 .keywords = ToC(view.Keywords())};
    CopyBits(factors.base_color, material->base_color);
    CopyBits(factors.emissive, material->emissive);
  });
}

galley_status galley_material_texture(const galley_material* material, uint32_t index,
                                      galley_texture_use* use) {
  if (index >= material->texture_count) return NoSuch("texture", index, material->texture_count);
  const MaterialTexture found = LoadView<MaterialView>(material->inner.words).Texture(index);
  *use = {.role = ToC(found.role),
          .slot = found.reference_slot,
          .uv_set = found.uv_set,
          .uv_rotation = found.transform.rotation,
          .wrap_u = static_cast<galley_wrap>(found.sampler.wrap_u),
          .wrap_v = static_cast<galley_wrap>(found.sampler.wrap_v),
          .mag_filter = static_cast<galley_filter>(found.sampler.mag_filter),
          .min_filter = static_cast<galley_filter>(found.sampler.min_filter),
          .mip_filter = static_cast<galley_filter>(found.sampler.mip_filter)};
  CopyBits(found.transform.offset, use->uv_offset);
  CopyBits(found.transform.scale, use->uv_scale);
  return GALLEY_OK;
}

galley_status galley_material_parameter(const galley_material* material, const char* name,
                                        galley_parameter* parameter) {
  const std::optional<MaterialParameter> found =
      LoadView<MaterialView>(material->inner.words).FindParameter(name);
  if (!found) return Failed(NotFound(std::string("the material has no parameter ") + name));
  *parameter = ToC(*found);
  return GALLEY_OK;
}

galley_status galley_shader_find(const galley_data* data, galley_text keywords, galley_shader_target target,
                                 galley_shader_code* code) {
  const Result<ShaderView> view = ShaderView::Open(FromC(*data).Head());
  if (!view) return Failed(view.GetError());
  const ShaderVariant variant = view->Find(std::string_view(keywords.data, keywords.size));
  const auto language = static_cast<ShaderTarget>(target);
  if (language > ShaderTarget::kDxil || variant.Code(language).empty())
    return Failed(NotFound("the shader was not cooked for that target", "see docs/shaders.md"));
  *code = {ToC(variant.Code(language)), view->EntryPoint(language).data(),
           1U << static_cast<unsigned>(view->Stage()), variant.IsFallback()};
  return GALLEY_OK;
}
