#include "kinds/shader/settings.h"

#include <fmt/core.h>
#include <glslang/build_info.h>

#include <algorithm>
#include <set>

#include "base/try.h"
#include "kinds/shader/hlsl_stage.h"
#include "kinds/shader/source_text.h"
#include "kinds/shader/stage.h"
#include "steps/setting_text.h"

namespace galley::shader {
namespace {

constexpr const char* kTargets = "shader_targets";
constexpr const char* kVariants = "shader_variants";
constexpr const char* kMaxVariants = "max_variants";
constexpr const char* kOptimize = "optimize";
constexpr const char* kVulkan = "vulkan";
constexpr const char* kStage = "stage";
constexpr const char* kStageOfName = "stage_of_name";
constexpr std::string_view kDefines = "defines";
constexpr std::string_view kRegisterShift = "register_shift";

constexpr std::int64_t kDefaultMaxVariants = 4096;
constexpr std::array kOptimizations = {"none", "speed", "size"};

SettingSpec TargetsSpec() {
  return {kTargets, SettingType::kTextList, {kTargetNames.begin(), kTargetNames.end()}};
}

std::size_t IndexAmong(const auto& spellings, std::string_view text) {
  return static_cast<std::size_t>(std::ranges::find(spellings, text) - spellings.begin());
}

Result<ShaderStage> ResolveStage(const Settings& planned, const CanonicalShader& shader) {
  std::optional<ShaderStage> stage = ParseStage(planned.Get<std::string>(kStage).value_or(""));
  if (!stage) stage = shader.stated_stage;
  if (!stage) stage = ParseStage(planned.Get<std::string>(kStageOfName).value_or(""));
  if (!stage && shader.language == Language::kHlsl) {
    std::string text;
    for (const ShaderFile& file : shader.files) text += file.text + ";\n";
    stage = GuessHlslStage(text, planned.Get<std::string>(kEntryPoint).value_or("main"));
  }
  if (stage) return *stage;
  return Invalid("does not say which stage it is for",
                 fmt::format("name it like x.frag.{}, or add a line such as #pragma shader_stage(fragment)",
                             shader.language == Language::kHlsl ? "hlsl" : "glsl"));
}

Status ReadTables(const Settings& planned, ShaderSettings& settings) {
  for (const auto& [name, value] : planned.values) {
    const std::string_view table = std::string_view(name).substr(0, name.find('.'));
    const std::string key = name.substr(std::min(name.size(), table.size() + 1));
    if (table == kRegisterShift) {
      const std::size_t index = key.size() == 1 ? std::string_view("btsu").find(key) : std::string_view::npos;
      if (index == std::string_view::npos)
        return Invalid(name + " is not a kind of register", "those are b, t, s and u");
      settings.options.register_shifts.at(index) = static_cast<std::uint32_t>(std::get<std::int64_t>(value));
    } else if (table == kDefines) {
      const auto* text = std::get_if<std::string>(&value);
      const auto* flag = std::get_if<bool>(&value);
      std::string body = text != nullptr ? *text : flag != nullptr ? (*flag ? "1" : "0") : ToString(value);
      if (std::holds_alternative<double>(value) && body.find_first_of(".e") == std::string::npos)
        body += ".0";
      if (!IsIdentifier(key) || body.find_first_of("\r\n") != std::string::npos)
        return Invalid(name + " cannot be a macro",
                       "give it a name of letters, digits and _, and a value of one line");
      settings.macros += fmt::format("#define {} {}\n", key, body);
    }
  }
  return {};
}

}  // namespace

StepInfo ImporterInfo() {
  return {.name = "shader_file",
          .version = 2,
          .settings = {TargetsSpec(), {kIncludePaths, SettingType::kTextList}}};
}

StepInfo CookerInfo() {
  StepInfo info{.name = std::string(ShaderView::kKind),
                .libraries = fmt::format("glslang {}.{}.{} {}", GLSLANG_VERSION_MAJOR, GLSLANG_VERSION_MINOR,
                                         GLSLANG_VERSION_PATCH, GALLEY_SPIRV_VERSIONS),
                .settings = {TargetsSpec(),
                             {kVariants, SettingType::kText, {"all", "used"}},
                             {kMaxVariants, SettingType::kInteger, {}, 1, 1 << 20},
                             {kOptimize, SettingType::kText, {kOptimizations.begin(), kOptimizations.end()}},
                             {kVulkan, SettingType::kText, {"1.0", "1.1", "1.2", "1.3"}},
                             {kStage, SettingType::kText, {kStageNames.begin(), kStageNames.end()}},
                             {kEntryPoint},
                             {std::string(kRegisterShift), SettingType::kInteger, {}, 0, 1 << 16, true}},
                .uses_requests = true};
  // The last that accepts a value gives it its type, so a whole number stays one.
  for (const SettingType type :
       {SettingType::kText, SettingType::kBool, SettingType::kNumber, SettingType::kInteger})
    info.settings.push_back({.name = std::string(kDefines), .type = type, .is_table = true});
  return info;
}

Tool DxcTool() {
  return {"dxc", "dxc", "GALLEY_DXC", "dxcompiler", R"(take "dxil" out of shader_targets)"};
}

bool WantsDxil(const Settings& settings) {
  const TextList targets = settings.Get<TextList>(kTargets).value_or(TextList());
  return std::ranges::count(targets, "dxil") > 0;
}

Settings PlanSettings(const PlanInput& input) {
  Settings planned = input.chosen;
  if (const std::optional<ShaderStage> stage = StageOfFileName(input.source))
    planned.Set(kStageOfName, std::string(NameOf(*stage)));
  if (planned.Get<std::string>(kVariants) != "used") return planned;
  std::set<std::string> selectors;
  for (const Settings& request : input.requests) {
    for (std::string& selector : request.Get<TextList>(kRequestedVariants).value_or(TextList()))
      selectors.insert(std::move(selector));
  }
  planned.Set(kRequestedVariants, TextList(selectors.begin(), selectors.end()));
  return planned;
}

Result<ShaderSettings> ResolveSettings(const Settings& planned, const CanonicalShader& shader,
                                       Platform platform) {
  ShaderSettings settings{.max_variants = static_cast<std::uint64_t>(
                              planned.Get<std::int64_t>(kMaxVariants).value_or(kDefaultMaxVariants)),
                          .used = planned.Get<TextList>(kRequestedVariants)};
  CompileOptions& options = settings.options;
  options.language = shader.language;
  options.entry_point = planned.Get<std::string>(kEntryPoint).value_or("");
  if (shader.language != Language::kSpirv) {
    GALLEY_ASSIGN(options.stage, ResolveStage(planned, shader));
  }
  // A glob that is meant for HLSL may cover GLSL, where there is no choice.
  if (shader.language == Language::kGlsl) options.entry_point.clear();
  // The later stages need SPIR-V 1.4.
  const int lowest = options.stage > ShaderStage::kCompute ? 2 : 0;
  options.vulkan_minor = static_cast<std::uint8_t>(
      std::max(lowest, planned.Get<std::string>(kVulkan).value_or("1.1").back() - '0'));
  options.optimization = static_cast<Optimization>(
      IndexAmong(kOptimizations, planned.Get<std::string>(kOptimize).value_or("speed")));
  for (const std::string& target : planned.Get<TextList>(kTargets).value_or(TextList{"spirv"}))
    options.targets |= static_cast<std::uint8_t>(1U << IndexAmong(kTargetNames, target));
  if (options.targets == 0)
    return Invalid("shader_targets lists nothing", R"(list some of "spirv", "msl" and "dxil")");
  if (options.Has(ShaderTarget::kMsl)) options.platform = platform;
  options.dxc_version = shader.dxc_version;
  GALLEY_TRY(ReadTables(planned, settings));
  return settings;
}

}  // namespace galley::shader
