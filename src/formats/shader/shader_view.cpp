#include "galley/shader_view.h"

#include <algorithm>
#include <cassert>

#include "formats/shader/shader_layout.h"
#include "formats/table_budget.h"

namespace galley {
namespace {

shader_layout::Header ShaderHeader(ByteSpan file) {
  return LoadAt<shader_layout::Header>(file, 0);
}

shader_layout::Reflection ReflectionIn(ByteSpan blob) {
  return LoadAt<shader_layout::Reflection>(blob, 0);
}

std::optional<std::uint32_t> MetalIndex(std::uint32_t index) {
  return index == shader_layout::kNoIndex ? std::nullopt : std::optional(index);
}

bool IsValidReflection(ByteSpan blob) {
  if (blob.size() < sizeof(shader_layout::Reflection)) return false;
  TableBudget budget(blob);
  const auto are_valid = [&](RecordTable<shader_layout::Variable> variables) {
    return budget.Spend(variables) && variables.AllAre(blob, [&](const shader_layout::Variable& variable) {
      return variable.name.FitsIn(blob) && variable.type.scalar <= ScalarType::kFloat;
    });
  };
  const shader_layout::Reflection reflection = ReflectionIn(blob);
  return are_valid(reflection.push_constants.members) && are_valid(reflection.inputs) &&
         are_valid(reflection.outputs) && are_valid(reflection.constants) &&
         reflection.bindings.AllAre(blob, [&](const shader_layout::Binding& binding) {
           return binding.name.FitsIn(blob) && are_valid(binding.block.members) &&
                  binding.type <= BindingType::kAccelerationStructure &&
                  binding.shape <= ImageShape::kCubeArray;
         });
}

bool IsValidShader(ByteSpan file, const shader_layout::Header& header) {
  const auto fits = [&](ByteTable blob) { return blob.FitsIn(file) && blob.offset % 4 == 0; };
  const auto is_name = [&](ByteTable name) {
    return name.FitsIn(file) && name.count > 0 && name.In(file).back() == 0;
  };
  TableBudget budget(file);
  return header.stage <= ShaderStage::kCallable && fits(header.variant_list) && header.variants.count > 0 &&
         std::ranges::all_of(header.entry_points, is_name) &&
         header.reflections.AllAre(file,
                                   [&](ByteTable blob) {
                                     return fits(blob) && budget.Spend(blob) &&
                                            IsValidReflection(blob.In(file));
                                   }) &&
         header.variants.AllAre(file, [&](const shader_layout::Variant& variant) {
           return std::ranges::all_of(variant.code, fits) && variant.reflection < header.reflections.count;
         });
}

}  // namespace

std::uint32_t ShaderVariables::Count() const {
  return static_cast<std::uint32_t>(records_.size() / sizeof(shader_layout::Variable));
}

ShaderVariable ShaderVariables::operator[](std::uint32_t index) const {
  assert(index < Count());
  const auto record = LoadAt<shader_layout::Variable>(records_, index * sizeof(shader_layout::Variable));
  return {AsText(record.name.In(reflection_)), record.type, record.place};
}

std::uint32_t ShaderVariant::BindingCount() const {
  return ReflectionIn(reflection_).bindings.count;
}

ShaderBinding ShaderVariant::Binding(std::uint32_t index) const {
  const shader_layout::Binding record = ReflectionIn(reflection_).bindings.At(reflection_, index);
  return {AsText(record.name.In(reflection_)),
          record.type,
          record.shape,
          record.set,
          record.binding,
          record.count,
          {record.block.size, {record.block.members.In(reflection_), reflection_}},
          MetalIndex(record.metal_index),
          MetalIndex(record.metal_sampler_index)};
}

ShaderBlock ShaderVariant::PushConstants() const {
  const shader_layout::Block block = ReflectionIn(reflection_).push_constants;
  return {block.size, {block.members.In(reflection_), reflection_}};
}

std::optional<std::uint32_t> ShaderVariant::PushConstantsMetalIndex() const {
  return MetalIndex(ReflectionIn(reflection_).push_constants_metal_index);
}

ShaderVariables ShaderVariant::Inputs() const {
  return {ReflectionIn(reflection_).inputs.In(reflection_), reflection_};
}

ShaderVariables ShaderVariant::Outputs() const {
  return {ReflectionIn(reflection_).outputs.In(reflection_), reflection_};
}

ShaderVariables ShaderVariant::Constants() const {
  return {ReflectionIn(reflection_).constants.In(reflection_), reflection_};
}

std::array<std::uint32_t, 3> ShaderVariant::WorkgroupSize() const {
  return ReflectionIn(reflection_).workgroup_size;
}

Result<ShaderView> ShaderView::Open(ByteSpan bytes) {
  GALLEY_ASSIGN(const auto header, ReadFileHeader<shader_layout::Header>(bytes, kKind));
  if (!IsValidShader(bytes, header)) return DamagedFile(kKind);
  GALLEY_ASSIGN(const VariantList variants, VariantList::Open(header.variant_list.In(bytes)));
  if (variants.Count() != header.variants.count) return DamagedFile(kKind);
  return ShaderView(bytes, variants);
}

ShaderStage ShaderView::Stage() const {
  return ShaderHeader(bytes_).stage;
}

std::string_view ShaderView::EntryPoint(ShaderTarget target) const {
  assert(target <= ShaderTarget::kDxil);
  const std::string_view name =
      AsText(ShaderHeader(bytes_).entry_points[static_cast<std::size_t>(target)].In(bytes_));
  return name.substr(0, name.size() - 1);
}

ShaderVariant ShaderView::VariantAt(std::uint32_t index) const {
  const shader_layout::Header header = ShaderHeader(bytes_);
  const shader_layout::Variant record = header.variants.At(bytes_, index);
  ShaderVariant variant;
  for (std::size_t target = 0; target < record.code.size(); ++target)
    variant.code_[target] = record.code[target].In(bytes_);
  variant.reflection_ = header.reflections.At(bytes_, record.reflection).In(bytes_);
  return variant;
}

ShaderVariant ShaderView::OrFallback(std::optional<std::uint32_t> index) const {
  ShaderVariant variant = VariantAt(index.value_or(0));
  variant.is_fallback_ = !index;
  return variant;
}

ShaderVariant ShaderView::Find(VariantKey key) const {
  return OrFallback(variants_.Find(key));
}

ShaderVariant ShaderView::Find(std::string_view keywords) const {
  const std::optional<VariantKey> key = variants_.KeyOf(keywords);
  return OrFallback(key ? variants_.Find(*key) : std::nullopt);
}

}  // namespace galley
