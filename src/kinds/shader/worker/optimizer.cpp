#include "kinds/shader/worker/optimizer.h"

#include <algorithm>
#include <spirv-tools/libspirv.hpp>
#include <spirv-tools/optimizer.hpp>

#include "base/try.h"

namespace galley::shader {
namespace {

spv_target_env EnvironmentOf(const Spirv& spirv) {
  constexpr std::array kByMinorVersion = {
      SPV_ENV_VULKAN_1_0,           SPV_ENV_VULKAN_1_1, SPV_ENV_VULKAN_1_1, SPV_ENV_VULKAN_1_1,
      SPV_ENV_VULKAN_1_1_SPIRV_1_4, SPV_ENV_VULKAN_1_2, SPV_ENV_VULKAN_1_3};
  return kByMinorVersion.at(std::min<std::size_t>(spirv.at(1) >> 8U & 0xffU, kByMinorVersion.size() - 1));
}

spvtools::MessageConsumer KeepFirstError(std::string& error) {
  return [&error](spv_message_level_t level, const char* /*source*/, const spv_position_t& /*position*/,
                  const char* message) {
    if (level <= SPV_MSG_ERROR && error.empty()) error = message;
    // Later lines quote the instruction.
    error.erase(std::min(error.size(), error.find('\n', error.find(":\n") + 2)));
    std::replace(error.begin(), error.end(), '\n', ' ');
  };
}

}  // namespace

Status Optimize(Spirv& spirv, const CompileOptions& options) {
  const bool is_hlsl = options.language == Language::kHlsl;
  if (options.optimization == Optimization::kNone && !is_hlsl) return {};
  std::string error;
  spvtools::Optimizer optimizer(EnvironmentOf(spirv));
  optimizer.SetMessageConsumer(KeepFirstError(error));
  if (options.optimization != Optimization::kNone)
    optimizer.RegisterPass(spvtools::CreateStripDebugInfoPass());
  // HLSL passes textures around in ways that Vulkan forbids, until these have worked them out.
  if (is_hlsl) optimizer.RegisterLegalizationPasses();
  if (options.optimization == Optimization::kSpeed) optimizer.RegisterPerformancePasses();
  if (options.optimization == Optimization::kSize) optimizer.RegisterSizePasses();
  // So that variants which come to the same code have the same bytes.
  optimizer.RegisterPass(spvtools::CreateCompactIdsPass());

  spvtools::OptimizerOptions run;
  run.set_run_validator(false);
  Spirv optimized;
  if (!optimizer.Run(spirv.data(), spirv.size(), &optimized, run))
    return Invalid("the optimiser fails on it: " + error, R"(set optimize = "none" for this shader)");
  spirv = std::move(optimized);
  return {};
}

Status Validate(const Spirv& spirv) {
  std::string error;
  spvtools::SpirvTools tools(EnvironmentOf(spirv));
  tools.SetMessageConsumer(KeepFirstError(error));
  spvtools::ValidatorOptions options;
  // Whether a device has the feature for it is the game's to know.
  options.SetScalarBlockLayout(true);
  if (tools.Validate(spirv.data(), spirv.size(), options)) return {};
  return Invalid("its SPIR-V is not valid for Vulkan: " + error);
}

}  // namespace galley::shader
