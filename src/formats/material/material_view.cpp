#include "galley/material_view.h"

#include <cassert>

#include "formats/material/material_layout.h"
#include "formats/record_table.h"

namespace galley {
namespace {

material_layout::Header HeaderOf(ByteSpan file) {
  return LoadAt<material_layout::Header>(file, 0);
}

material_layout::Texture TextureAt(ByteSpan file, std::uint32_t index) {
  return LoadAt<material_layout::Texture>(
      file, HeaderOf(file).textures_offset + index * sizeof(material_layout::Texture));
}

material_layout::Parameter ParameterAt(ByteSpan file, std::uint32_t index) {
  return LoadAt<material_layout::Parameter>(
      file, HeaderOf(file).parameters_offset + index * sizeof(material_layout::Parameter));
}

bool ParametersAreValid(ByteSpan file) {
  const material_layout::Header header = HeaderOf(file);
  const std::uint64_t table_size = std::uint64_t{header.parameter_count} * sizeof(material_layout::Parameter);
  if (!InBounds(header.parameters_offset, table_size, file.size())) return false;
  for (std::uint32_t i = 0; i < header.parameter_count; ++i) {
    const material_layout::Parameter parameter = ParameterAt(file, i);
    if (!InBounds(parameter.name_offset, parameter.name_size, file.size())) return false;
    if (!InBounds(parameter.text_offset, parameter.text_size, file.size())) return false;
    if (parameter.type > ParameterType::kText || parameter.count > parameter.numbers.size()) return false;
  }
  return true;
}

bool IsValid(const TextureSampler& sampler) {
  return sampler.wrap_u <= TextureWrap::kMirror && sampler.wrap_v <= TextureWrap::kMirror &&
         sampler.mag_filter <= TextureFilter::kNearest && sampler.min_filter <= TextureFilter::kNearest &&
         sampler.mip_filter <= MipFilter::kNone;
}

bool IsValid(ByteSpan file, const material_layout::Header& header) {
  if (header.alpha_mode > AlphaMode::kBlend) return false;
  const std::uint64_t table_size = std::uint64_t{header.texture_count} * sizeof(material_layout::Texture);
  if (!InBounds(header.textures_offset, table_size, file.size())) return false;
  for (std::uint32_t i = 0; i < header.texture_count; ++i) {
    const material_layout::Texture texture = TextureAt(file, i);
    if (!InBounds(texture.role_offset, texture.role_size, file.size())) return false;
    if (texture.reference_slot >= header.texture_count || texture.uv_set > 1) return false;
    if (!IsValid(texture.sampler)) return false;
  }
  return InBounds(header.keywords_offset, header.keywords_size, file.size()) && ParametersAreValid(file);
}

}  // namespace

Result<MaterialView> MaterialView::Open(ByteSpan bytes) {
  GALLEY_ASSIGN(const auto header, ReadFileHeader<material_layout::Header>(bytes, "material"));
  if (!IsValid(bytes, header)) return DamagedFile("material");
  return MaterialView(bytes);
}

MaterialFactors MaterialView::Factors() const {
  return HeaderOf(bytes_).factors;
}

AlphaMode MaterialView::GetAlphaMode() const {
  return HeaderOf(bytes_).alpha_mode;
}

bool MaterialView::IsDoubleSided() const {
  return HeaderOf(bytes_).double_sided != 0;
}

bool MaterialView::IsUnlit() const {
  return HeaderOf(bytes_).unlit != 0;
}

std::uint32_t MaterialView::TextureCount() const {
  return HeaderOf(bytes_).texture_count;
}

MaterialTexture MaterialView::Texture(std::uint32_t index) const {
  assert(index < TextureCount());
  const material_layout::Texture record = TextureAt(bytes_, index);
  return {AsText(bytes_.subspan(record.role_offset, record.role_size)), record.reference_slot, record.uv_set,
          record.transform, record.sampler};
}

std::optional<MaterialTexture> MaterialView::FindTexture(std::string_view role) const {
  for (std::uint32_t i = 0; i < TextureCount(); ++i) {
    const MaterialTexture texture = Texture(i);
    if (texture.role == role) return texture;
  }
  return std::nullopt;
}

std::uint32_t MaterialView::ShaderCount() const {
  return HeaderOf(bytes_).shader_count;
}

std::string_view MaterialView::Keywords() const {
  return AsText(bytes_.subspan(HeaderOf(bytes_).keywords_offset, HeaderOf(bytes_).keywords_size));
}

std::uint32_t MaterialView::ParameterCount() const {
  return HeaderOf(bytes_).parameter_count;
}

MaterialParameter MaterialView::Parameter(std::uint32_t index) const {
  assert(index < ParameterCount());
  const material_layout::Parameter record = ParameterAt(bytes_, index);
  return {AsText(bytes_.subspan(record.name_offset, record.name_size)), record.type, record.count,
          record.numbers, AsText(bytes_.subspan(record.text_offset, record.text_size))};
}

std::optional<MaterialParameter> MaterialView::FindParameter(std::string_view name) const {
  for (std::uint32_t i = 0; i < ParameterCount(); ++i) {
    const MaterialParameter parameter = Parameter(i);
    if (parameter.name == name) return parameter;
  }
  return std::nullopt;
}

}  // namespace galley
