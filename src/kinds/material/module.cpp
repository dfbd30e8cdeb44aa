#include <algorithm>

#include "base/try.h"
#include "formats/material/material_layout.h"
#include "galley/module.h"
#include "kinds/material/canonical.h"
#include "kinds/material/exporter.h"
#include "kinds/material/importer.h"
#include "kinds/shader/selection.h"
#include "kinds/shader/users.h"
#include "steps/damaged_product.h"

namespace galley {
namespace {

Bytes WriteMaterial(CanonicalMaterial material) {
  namespace layout = material_layout;
  const auto narrow = [](std::size_t size) { return static_cast<std::uint32_t>(size); };
  const std::size_t parameters_offset =
      sizeof(layout::Header) + material.textures.size() * sizeof(layout::Texture);
  const std::size_t text_offset = parameters_offset + material.parameters.size() * sizeof(layout::Parameter);
  std::string text;
  const auto add_text = [&](const std::string& more) {
    text += more;
    return narrow(text_offset + text.size() - more.size());
  };

  ByteWriter writer;
  writer.Write(layout::Header{});
  for (std::uint32_t slot = 0; slot < material.textures.size(); ++slot) {
    const TextureBinding& binding = material.textures[slot];
    writer.Write(layout::Texture{add_text(binding.role), narrow(binding.role.size()), slot, binding.transform,
                                 binding.sampler, binding.uv_set});
  }
  std::ranges::stable_sort(material.parameters, {}, &CanonicalParameter::name);
  for (const CanonicalParameter& parameter : material.parameters) {
    layout::Parameter record{add_text(parameter.name), narrow(parameter.name.size()),
                             add_text(parameter.text), narrow(parameter.text.size())};
    record.type = parameter.type;
    record.count = static_cast<std::uint8_t>(std::min(parameter.numbers.size(), kMostParameterNumbers));
    std::copy_n(parameter.numbers.begin(), record.count, record.numbers.begin());
    writer.Write(record);
  }
  const std::uint32_t keywords_offset = add_text(material.keywords);
  writer.Append(AsBytes(text));
  writer.Overwrite(0, layout::Header{.file_size = narrow(writer.Size()),
                                     .factors = material.factors,
                                     .alpha_mode = material.alpha_mode,
                                     .double_sided = material.double_sided,
                                     .unlit = material.unlit,
                                     .shader_count = material.shader_count,
                                     .textures_offset = sizeof(layout::Header),
                                     .texture_count = narrow(material.textures.size()),
                                     .parameters_offset = narrow(parameters_offset),
                                     .parameter_count = narrow(material.parameters.size()),
                                     .keywords_offset = keywords_offset,
                                     .keywords_size = narrow(material.keywords.size())});
  return writer.Take();
}

Status CheckKeywords(const CanonicalMaterial& material, const CookContext& context) {
  GALLEY_ASSIGN(const auto shaders,
                shader::ReadShaderInputs(context, material.textures.size(), material.shader_count));
  const auto variants = shader::ExpandSelector(material.keywords, shader::TablesOf(shaders));
  if (variants) return {};
  return Error{ErrorCode::kInvalid, variants.GetError().message, variants.GetError().help,
               material.keywords_line};
}

class MaterialCooker final : public Cooker {
 public:
  StepInfo Info() const override {
    return {.name = std::string(kMaterialKind), .version = 3, .input_kinds = {Kind(ShaderView::kKind)}};
  }

  bool IsQuick(ByteSize /*cook_memory*/) const override { return true; }

  Result<Bytes> Cook(CookContext& context) const override {
    const auto material = Unpack<CanonicalMaterial>(context.Product());
    if (!material) return DamagedProduct("material");
    if (!material->keywords.empty()) GALLEY_TRY(CheckKeywords(*material, context));
    Bytes cooked = WriteMaterial(*material);
    GALLEY_TRY(MaterialView::Open(cooked));
    return cooked;
  }
};

}  // namespace

Module MakeMaterialModule() {
  return {.importers = {MakeMaterialImporter()},
          .cooker = std::make_shared<MaterialCooker>(),
          .exporter = MakeMaterialExporter(),
          .look = {0xc771b4, "M12 4a8 8 0 100 16 8 8 0 000-16zM8 11a4.5 4.5 0 013-3"}};
}

}  // namespace galley
