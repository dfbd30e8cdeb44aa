#include "kinds/shader/settings.h"

#include <fmt/core.h>
#include <glslang/build_info.h>

#include <algorithm>
#include <set>

#include "base/try.h"
#include "kinds/shader/hlsl_stage.h"
#include "kinds/shader/source_text.h"
#include "kinds/shader/stage.h"
#include "kinds/shader/tasks.h"
#include "steps/setting_text.h"

namespace galley::shader {
namespace {

/// The plan adds this setting, since a job does not know its source's name.
constexpr const char* kStageOfName = "stage_of_name";

Result<ShaderStage> ResolveStage(const CompileSettings& chosen, const Settings& planned,
                                 const CanonicalShader& shader) {
  std::optional<ShaderStage> stage = chosen.stage ? chosen.stage : shader.stated_stage;
  if (!stage) stage = ParseStage(planned.Get<std::string>(kStageOfName).value_or(""));
  if (!stage && shader.language == Language::kHlsl) {
    std::string text;
    for (const ShaderFile& file : shader.files) text += file.text + ";\n";
    stage = GuessHlslStage(text, chosen.entry_point.name.value_or("main"));
  }
  if (stage) return *stage;
  return Invalid("does not say which stage it is for",
                 fmt::format("name it like x.frag.{}, or add a line such as #pragma shader_stage(fragment)",
                             shader.language == Language::kHlsl ? "hlsl" : "glsl"));
}

Status ReadRegisterShifts(const Settings& table, CompileOptions& options) {
  for (const auto& [key, value] : table.values) {
    const std::size_t index = key.size() == 1 ? std::string_view("btsu").find(key) : std::string_view::npos;
    if (index == std::string_view::npos)
      return Invalid("register_shift." + key + " is not a kind of register", "those are b, t, s and u");
    options.register_shifts.at(index) = static_cast<std::uint32_t>(std::get<std::int64_t>(value));
  }
  return {};
}

Result<std::string> DefineLines(const Settings& table) {
  std::string lines;
  for (const auto& [key, value] : table.values) {
    const auto* text = std::get_if<std::string>(&value);
    const auto* flag = std::get_if<bool>(&value);
    std::string body = text != nullptr ? *text : flag != nullptr ? (*flag ? "1" : "0") : ToString(value);
    if (std::holds_alternative<double>(value) && body.find_first_of(".e") == std::string::npos) body += ".0";
    if (!IsIdentifier(key) || body.find_first_of("\r\n") != std::string::npos)
      return Invalid("defines." + key + " cannot be a macro",
                     "give it a name of letters, digits and _, and a value of one line");
    lines += fmt::format("#define {} {}\n", key, body);
  }
  return lines;
}

}  // namespace

StepInfo ImporterInfo() {
  return {.name = "shader_file", .version = 2, .settings = SpecsOf<TargetsSetting, IncludeSettings>()};
}

StepInfo CookerInfo() {
  return {.name = std::string(ShaderView::kKind),
          .version = kCompileTask.version,
          .libraries = fmt::format("glslang {}.{}.{} {}", GLSLANG_VERSION_MAJOR, GLSLANG_VERSION_MINOR,
                                   GLSLANG_VERSION_PATCH, GALLEY_SPIRV_VERSIONS),
          .settings = SpecsOf<CompileSettings>(),
          .uses_requests = true};
}

Tool DxcTool() {
  return {"dxc", "dxc", "GALLEY_DXC", "dxcompiler", R"(take "dxil" out of shader_targets)"};
}

bool WantsDxil(const Settings& settings) {
  return ReadSettings<TargetsSetting>(settings).Has(ShaderTarget::kDxil);
}

CookPlan PlanShader(const PlanInput& input) {
  CookPlan plan{.settings = input.chosen};
  if (input.wants_origins)
    plan.origins = {{kStageOfName, "its file name"}, {kRequestedVariants, "the assets that use it"}};
  if (const std::optional<ShaderStage> stage = StageOfFileName(input.source))
    plan.settings.Set(kStageOfName, std::string(NameOf(*stage)));
  if (ReadSettings<CompileSettings>(input.chosen).variants == VariantsCooked::kAll) return plan;
  std::set<std::string> selectors;
  for (const Settings& request : input.requests) {
    for (std::string& selector : request.Get<TextList>(kRequestedVariants).value_or(TextList()))
      selectors.insert(std::move(selector));
  }
  plan.settings.Set(kRequestedVariants, TextList(selectors.begin(), selectors.end()));
  return plan;
}

Result<ShaderSettings> ResolveSettings(const CookContext& context, const CanonicalShader& shader) {
  const Settings& planned = context.GetSettings();
  const auto chosen = ReadSettings<CompileSettings>(planned);
  ShaderSettings settings{.max_variants = chosen.max_variants,
                          .used = planned.Get<TextList>(kRequestedVariants)};
  CompileOptions& options = settings.options;
  options.language = shader.language;
  // A glob that is meant for HLSL may cover GLSL, which has no choice of entry point.
  if (shader.language != Language::kGlsl) options.entry_point = chosen.entry_point.name.value_or("");
  if (shader.language != Language::kSpirv) {
    GALLEY_ASSIGN(options.stage, ResolveStage(chosen, planned, shader));
  }
  // The later stages need SPIR-V 1.4.
  options.vulkan_minor =
      std::max<std::uint8_t>(options.stage > ShaderStage::kCompute ? 2 : 0, chosen.vulkan_minor);
  options.optimization = chosen.optimization;
  for (std::size_t target = 0; target < kTargetNames.size(); ++target) {
    if (chosen.targets.Has(static_cast<ShaderTarget>(target)))
      options.targets |= static_cast<std::uint8_t>(1U << target);
  }
  if (options.targets == 0)
    return Invalid("shader_targets lists nothing", R"(list some of "spirv", "msl" and "dxil")");
  // The platform is asked for only where it matters, so that desktop and mobile share every other shader.
  if (options.Has(ShaderTarget::kMsl)) options.platform = context.GetPlatform();
  options.dxc_version = shader.dxc_version;
  GALLEY_ASSIGN(settings.macros, DefineLines(chosen.defines));
  GALLEY_TRY(ReadRegisterShifts(chosen.register_shifts, options));
  return settings;
}

}  // namespace galley::shader
