#include "kinds/shader/worker/cross.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/try.h"

namespace galley::shader {
namespace {

std::optional<ShaderStage> StageOfModel(SpvExecutionModel model) {
  // In the order of ShaderStage.
  constexpr std::array kModels = {SpvExecutionModelVertex,
                                  SpvExecutionModelTessellationControl,
                                  SpvExecutionModelTessellationEvaluation,
                                  SpvExecutionModelGeometry,
                                  SpvExecutionModelFragment,
                                  SpvExecutionModelGLCompute,
                                  SpvExecutionModelTaskEXT,
                                  SpvExecutionModelMeshEXT,
                                  SpvExecutionModelRayGenerationKHR,
                                  SpvExecutionModelAnyHitKHR,
                                  SpvExecutionModelClosestHitKHR,
                                  SpvExecutionModelMissKHR,
                                  SpvExecutionModelIntersectionKHR,
                                  SpvExecutionModelCallableKHR};
  if (model == SpvExecutionModelTaskNV) return ShaderStage::kTask;
  if (model == SpvExecutionModelMeshNV) return ShaderStage::kMesh;
  for (std::size_t stage = 0; stage < kModels.size(); ++stage) {
    if (kModels.at(stage) == model) return static_cast<ShaderStage>(stage);
  }
  return std::nullopt;
}

}  // namespace

Result<CrossModule> CrossModule::Open(const Spirv& spirv, spvc_backend backend,
                                      const std::string& entry_point) {
  CrossModule module;
  spvc_context context = nullptr;
  if (spvc_context_create(&context) != SPVC_SUCCESS) throw std::bad_alloc();
  module.context_.reset(context);
  spvc_parsed_ir parsed = nullptr;
  GALLEY_TRY(module.Check(spvc_context_parse_spirv(context, spirv.data(), spirv.size(), &parsed)));
  GALLEY_TRY(module.Check(spvc_context_create_compiler(context, backend, parsed,
                                                       SPVC_CAPTURE_MODE_TAKE_OWNERSHIP, &module.compiler_)));
  GALLEY_TRY(module.ChooseEntryPoint(entry_point));
  GALLEY_TRY(module.Check(spvc_compiler_create_shader_resources(module.compiler_, &module.resources_)));
  return module;
}

Status CrossModule::Check(spvc_result result) const {
  return result == SPVC_SUCCESS ? Status() : Invalid(spvc_context_get_last_error_string(context_.get()));
}

Status CrossModule::ChooseEntryPoint(const std::string& wanted) {
  const spvc_entry_point* first = nullptr;
  std::size_t count = 0;
  GALLEY_TRY(Check(spvc_compiler_get_entry_points(compiler_, &first, &count)));
  std::vector<std::string_view> names;
  for (const spvc_entry_point& entry : std::span(first, count)) {
    names.emplace_back(entry.name);
    const std::optional<ShaderStage> stage = StageOfModel(entry.execution_model);
    if (!stage || (wanted.empty() ? count > 1 : wanted != entry.name)) continue;
    model_ = entry.execution_model;
    stage_ = *stage;
    entry_point_ = entry.name;
    return Check(spvc_compiler_set_entry_point(compiler_, entry.name, model_));
  }
  return Invalid(
      wanted.empty() ? "has several entry points" : fmt::format(R"(has no entry point "{}")", wanted),
      fmt::format("set entry_point to one of {}", fmt::join(names, ", ")));
}

std::span<const spvc_reflected_resource> CrossModule::Resources(spvc_resource_type type) const {
  const spvc_reflected_resource* first = nullptr;
  std::size_t count = 0;
  spvc_resources_get_resource_list_for_type(resources_, type, &first, &count);
  return {first, count};
}

bool CrossModule::IsUsed(spvc_resource_type type, const spvc_reflected_resource& resource) const {
  spvc_set active = nullptr;
  spvc_resources used = nullptr;
  const spvc_reflected_resource* first = nullptr;
  std::size_t count = 0;
  if (spvc_compiler_get_active_interface_variables(compiler_, &active) != SPVC_SUCCESS ||
      spvc_compiler_create_shader_resources_for_active_variables(compiler_, &used, active) != SPVC_SUCCESS)
    return true;
  spvc_resources_get_resource_list_for_type(used, type, &first, &count);
  return std::any_of(first, first + count,
                     [&](const spvc_reflected_resource& each) { return each.id == resource.id; });
}

BindingSlot CrossModule::SlotOf(spvc_resource_type type, const spvc_reflected_resource& resource) const {
  return {type, spvc_compiler_get_decoration(compiler_, resource.id, SpvDecorationDescriptorSet),
          spvc_compiler_get_decoration(compiler_, resource.id, SpvDecorationBinding)};
}

Result<std::string> CrossModule::Compile(const std::map<spvc_compiler_option, unsigned>& options) {
  spvc_compiler_options chosen = nullptr;
  GALLEY_TRY(Check(spvc_compiler_create_compiler_options(compiler_, &chosen)));
  for (const auto& [option, value] : options)
    GALLEY_TRY(Check(spvc_compiler_options_set_uint(chosen, option, value)));
  GALLEY_TRY(Check(spvc_compiler_install_compiler_options(compiler_, chosen)));
  const char* text = nullptr;
  GALLEY_TRY(Check(spvc_compiler_compile(compiler_, &text)));
  entry_point_ = spvc_compiler_get_cleansed_entry_point_name(compiler_, entry_point_.c_str(), model_);
  return std::string(text);
}

MetalBindings CrossModule::GetMetalBindings() const {
  MetalBindings bindings;
  const auto add = [&](spvc_resource_type type) {
    for (const spvc_reflected_resource& resource : Resources(type)) {
      bindings[SlotOf(type, resource)] = {
          spvc_compiler_msl_get_automatic_resource_binding(compiler_, resource.id),
          spvc_compiler_msl_get_automatic_resource_binding_secondary(compiler_, resource.id)};
    }
  };
  for (const auto& [type, binding_type] : kBindingTypes) add(type);
  add(SPVC_RESOURCE_TYPE_PUSH_CONSTANT);
  return bindings;
}

}  // namespace galley::shader
