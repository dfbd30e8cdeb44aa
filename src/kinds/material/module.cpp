#include "kinds/material/module.h"

#include "base/try.h"
#include "formats/material_layout.h"
#include "kinds/material/canonical.h"
#include "kinds/material/exporter.h"

namespace galley {
namespace {

Bytes WriteMaterial(const CanonicalMaterial& material) {
  material_layout::Header header{.factors = material.factors,
                                 .alpha_mode = material.alpha_mode,
                                 .double_sided = material.double_sided,
                                 .unlit = material.unlit,
                                 .textures_offset = sizeof(material_layout::Header),
                                 .texture_count = static_cast<std::uint32_t>(material.textures.size())};
  ByteWriter writer;
  writer.Write(header);
  auto end =
      static_cast<std::uint32_t>(writer.Size() + header.texture_count * sizeof(material_layout::Texture));
  for (std::uint32_t slot = 0; slot < header.texture_count; ++slot) {
    const TextureBinding& binding = material.textures[slot];
    const auto role_size = static_cast<std::uint32_t>(binding.role.size());
    writer.Write(
        material_layout::Texture{end, role_size, slot, binding.transform, binding.sampler, binding.uv_set});
    end += role_size;
  }
  for (const TextureBinding& binding : material.textures) writer.Append(AsBytes(binding.role));
  header.file_size = end;
  writer.Overwrite(0, header);
  return writer.Take();
}

class MaterialCooker final : public Cooker {
 public:
  StepInfo Info() const override { return {.name = std::string(kMaterialKind), .version = 1}; }

  Result<Bytes> Cook(CookContext& context) const override {
    const auto material = Unpack<CanonicalMaterial>(context.Product());
    if (!material) return Invalid("the imported material is damaged", "delete .galley and cook again");
    Bytes cooked = WriteMaterial(*material);
    GALLEY_TRY(MaterialView::Open(cooked));
    return cooked;
  }
};

}  // namespace

KindModule MakeMaterialModule() {
  return {.cooker = std::make_unique<MaterialCooker>(), .exporter = MakeMaterialExporter()};
}

}  // namespace galley
