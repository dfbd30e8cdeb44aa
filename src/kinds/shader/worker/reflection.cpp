#include "kinds/shader/worker/reflection.h"

#include <fmt/core.h>

#include <algorithm>
#include <tuple>

namespace galley::shader {
namespace {

std::uint32_t LengthOf(spvc_compiler compiler, spvc_type type) {
  std::uint32_t length = 1;
  for (unsigned i = 0; i < spvc_type_get_num_array_dimensions(type); ++i) {
    const SpvId size = spvc_type_get_array_dimension(type, i);
    if (spvc_type_array_dimension_is_literal(type, i) != 0) {
      length *= size;
    } else {
      // A specialisation constant counts with its default. One that is worked out from others has no handle.
      const spvc_constant constant = spvc_compiler_get_constant_handle(compiler, size);
      length *= constant != nullptr ? spvc_constant_get_scalar_u32(constant, 0, 0) : 0;
    }
  }
  return length;
}

ScalarType ScalarOf(spvc_basetype base) {
  switch (base) {
    case SPVC_BASETYPE_BOOLEAN:
      return ScalarType::kBool;
    case SPVC_BASETYPE_INT8:
    case SPVC_BASETYPE_INT16:
    case SPVC_BASETYPE_INT32:
    case SPVC_BASETYPE_INT64:
      return ScalarType::kInt;
    case SPVC_BASETYPE_UINT8:
    case SPVC_BASETYPE_UINT16:
    case SPVC_BASETYPE_UINT32:
    case SPVC_BASETYPE_UINT64:
      return ScalarType::kUint;
    case SPVC_BASETYPE_FP16:
    case SPVC_BASETYPE_FP32:
    case SPVC_BASETYPE_FP64:
      return ScalarType::kFloat;
    default:
      return ScalarType::kOther;
  }
}

ImageShape ShapeOf(spvc_type image) {
  const bool is_array = spvc_type_get_image_arrayed(image) != 0;
  switch (spvc_type_get_image_dimension(image)) {
    case SpvDim1D:
      return is_array ? ImageShape::k1dArray : ImageShape::k1d;
    case SpvDim3D:
      return ImageShape::k3d;
    case SpvDimCube:
      return is_array ? ImageShape::kCubeArray : ImageShape::kCube;
    case SpvDimBuffer:
      return ImageShape::kNone;
    default:
      return is_array ? ImageShape::k2dArray : ImageShape::k2d;
  }
}

class Reflector {
 public:
  Reflector(const CrossModule& module, const MetalBindings& metal, Language language)
      : module_(module), compiler_(module.Compiler()), metal_(metal), language_(language) {}

  Bytes Run() {
    shader_layout::Reflection reflection;
    blob_.Write(reflection);
    reflection.bindings = AppendTable(blob_, Bindings());
    for (const spvc_reflected_resource& resource : module_.Resources(SPVC_RESOURCE_TYPE_PUSH_CONSTANT)) {
      reflection.push_constants = BlockOf(resource);
      reflection.push_constants_metal_index = InMetal({SPVC_RESOURCE_TYPE_PUSH_CONSTANT}).index;
    }
    reflection.inputs = Interface(SPVC_RESOURCE_TYPE_STAGE_INPUT);
    reflection.outputs = Interface(SPVC_RESOURCE_TYPE_STAGE_OUTPUT);
    reflection.constants = Constants();
    for (unsigned axis = 0; axis < 3; ++axis) reflection.workgroup_size.at(axis) = WorkgroupSide(axis);
    blob_.Overwrite(0, reflection);
    return blob_.Take();
  }

 private:
  spvc_type Type(spvc_type_id id) const { return spvc_compiler_get_type_handle(compiler_, id); }

  struct Found {
    const char* name;
    spvc_type_id type;
    std::uint32_t place;
  };

  /// A module lists things in order of first use. They are sorted before any text is written, so that
  /// variants which declare the same have the same blob.
  RecordTable<shader_layout::Variable> Sorted(std::vector<Found> all) {
    std::ranges::stable_sort(all, {}, &Found::place);
    const auto narrow = [](unsigned number) { return static_cast<std::uint8_t>(number); };
    std::vector<shader_layout::Variable> variables;
    for (const Found& found : all) {
      const spvc_type type = Type(found.type);
      variables.push_back({AppendText(blob_, found.name),
                           {ScalarOf(spvc_type_get_basetype(type)), narrow(spvc_type_get_bit_width(type)),
                            narrow(spvc_type_get_vector_size(type)), narrow(spvc_type_get_columns(type)),
                            LengthOf(compiler_, type)},
                           found.place});
    }
    return AppendTable(blob_, variables);
  }

  MetalIndices InMetal(const BindingSlot& slot) const {
    const auto found = metal_.find(slot);
    return found != metal_.end() ? found->second : MetalIndices();
  }

  shader_layout::Block BlockOf(const spvc_reflected_resource& resource) {
    const spvc_type type = Type(resource.base_type_id);
    std::vector<Found> members;
    for (unsigned i = 0; i < spvc_type_get_num_member_types(type); ++i) {
      members.push_back(
          {spvc_compiler_get_member_name(compiler_, resource.base_type_id, i),
           spvc_type_get_member_type(type, i),
           spvc_compiler_get_member_decoration(compiler_, resource.base_type_id, i, SpvDecorationOffset)});
    }
    std::size_t size = 0;
    if (!members.empty()) spvc_compiler_get_declared_struct_size(compiler_, type, &size);
    return {static_cast<std::uint32_t>(size), Sorted(std::move(members))};
  }

  shader_layout::Binding BindingOf(const spvc_reflected_resource& resource, const BindingSlot& slot,
                                   BindingType type) {
    shader_layout::Binding binding{.name = AppendText(blob_, resource.name),
                                   .type = type,
                                   .set = slot.set,
                                   .binding = slot.binding,
                                   .count = LengthOf(compiler_, Type(resource.type_id)),
                                   .metal_index = InMetal(slot).index,
                                   .metal_sampler_index = InMetal(slot).sampler};
    if (type == BindingType::kUniformBuffer || type == BindingType::kStorageBuffer)
      binding.block = BlockOf(resource);
    if (type >= BindingType::kCombinedImageSampler && type <= BindingType::kStorageImage) {
      binding.shape = ShapeOf(Type(resource.base_type_id));
      if (binding.shape == ImageShape::kNone)
        binding.type = type == BindingType::kStorageImage ? BindingType::kStorageTexelBuffer
                                                          : BindingType::kUniformTexelBuffer;
    }
    return binding;
  }

  std::vector<shader_layout::Binding> Bindings() {
    std::vector<std::tuple<BindingSlot, BindingType, const spvc_reflected_resource*>> all;
    for (const auto& [resource_type, type] : kBindingTypes) {
      for (const spvc_reflected_resource& resource : module_.Resources(resource_type)) {
        // HLSL gives a register only to what is used.
        if (language_ != Language::kHlsl || module_.IsUsed(resource_type, resource))
          all.emplace_back(module_.SlotOf(resource_type, resource), type, &resource);
      }
    }
    std::ranges::stable_sort(all, {}, [](const auto& each) {
      return std::pair(std::get<0>(each).set, std::get<0>(each).binding);
    });
    std::vector<shader_layout::Binding> bindings;
    bindings.reserve(all.size());
    for (const auto& [slot, type, resource] : all) bindings.push_back(BindingOf(*resource, slot, type));
    return bindings;
  }

  RecordTable<shader_layout::Variable> Interface(spvc_resource_type type) {
    std::vector<Found> variables;
    for (const spvc_reflected_resource& resource : module_.Resources(type)) {
      // A block may have a location on each member instead.
      const bool has_own = spvc_compiler_has_decoration(compiler_, resource.id, SpvDecorationLocation) != 0;
      variables.push_back({resource.name, resource.type_id,
                           has_own
                               ? spvc_compiler_get_decoration(compiler_, resource.id, SpvDecorationLocation)
                               : spvc_compiler_get_member_decoration(compiler_, resource.base_type_id, 0,
                                                                     SpvDecorationLocation)});
    }
    return Sorted(std::move(variables));
  }

  RecordTable<shader_layout::Variable> Constants() {
    const spvc_specialization_constant* first = nullptr;
    std::size_t count = 0;
    spvc_compiler_get_specialization_constants(compiler_, &first, &count);
    std::vector<Found> variables;
    for (const spvc_specialization_constant& constant : std::span(first, count)) {
      // A workgroup's size may have two constants of one id.
      if (std::ranges::count(variables, constant.constant_id, &Found::place) > 0) continue;
      variables.push_back({spvc_compiler_get_name(compiler_, constant.id),
                           spvc_constant_get_type(spvc_compiler_get_constant_handle(compiler_, constant.id)),
                           constant.constant_id});
    }
    return Sorted(std::move(variables));
  }

  std::uint32_t WorkgroupSide(unsigned axis) const {
    // For Vulkan 1.3, glslang names constants in place of numbers.
    const unsigned id =
        spvc_compiler_get_execution_mode_argument_by_index(compiler_, SpvExecutionModeLocalSizeId, axis);
    const spvc_constant constant = id != 0 ? spvc_compiler_get_constant_handle(compiler_, id) : nullptr;
    return constant != nullptr ? spvc_constant_get_scalar_u32(constant, 0, 0)
                               : spvc_compiler_get_execution_mode_argument_by_index(
                                     compiler_, SpvExecutionModeLocalSize, axis);
  }

  const CrossModule& module_;
  spvc_compiler compiler_;
  const MetalBindings& metal_;
  Language language_;
  ByteWriter blob_;
};

/// Vulkan lets a texture and its sampler share a binding, and resources of one type alias.
bool Clash(const shader_layout::Binding& a, const shader_layout::Binding& b) {
  return a.set == b.set && a.binding == b.binding && a.type != b.type &&
         std::max(a.type, b.type) > BindingType::kSampledImage;
}

}  // namespace

void Reflect(const CrossModule& module, const MetalBindings& metal, const CompileOptions& options,
             Compiled& compiled) {
  const ByteSpan blob = compiled.reflection = Reflector(module, metal, options.language).Run();
  const auto bindings = LoadAt<shader_layout::Reflection>(blob, 0).bindings;
  for (std::uint32_t i = 1; options.Has(ShaderTarget::kSpirv) && i < bindings.count; ++i) {
    const shader_layout::Binding a = bindings.At(blob, i - 1);
    const shader_layout::Binding b = bindings.At(blob, i);
    if (!Clash(a, b)) continue;
    compiled.warnings.push_back(
        {.text = fmt::format("{} and {} both have binding {} of set {}", AsText(a.name.In(blob)),
                             AsText(b.name.In(blob)), a.binding, a.set),
         .help = options.language == Language::kHlsl
                     ? "Vulkan has one row of numbers for b, t, s and u: add [[vk::binding(N)]], or set "
                       "register_shift.t and the like"
                     : "give one of them another binding"});
  }
}

}  // namespace galley::shader
