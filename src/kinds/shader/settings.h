// The settings of a shader. The manual's table, in docs/shaders.md, is made from these declarations.
#pragma once

#include "galley/cooker.h"
#include "galley/importer.h"
#include "galley/setting_fields.h"
#include "kinds/shader/canonical.h"
#include "kinds/shader/stage.h"

namespace galley::shader {

/// The one key of a request: a list of selectors, as in selection.h.
inline constexpr const char* kRequestedVariants = "variants_in_use";

/// How settings spell the values of ShaderTarget.
inline constexpr std::array<std::string_view, 3> kTargetNames = {"spirv", "msl", "dxil"};

enum class Optimization : std::uint8_t { kNone, kSpeed, kSize };

enum class VariantsCooked : std::uint8_t { kAll, kUsed };

/// The importer needs the targets too, since DXIL makes it depend on a tool.
struct TargetsSetting : SettingFields {
  TextList targets = Texts("shader_targets", {"spirv"}, kTargetNames, "The forms of code that are cooked.");

  bool Has(ShaderTarget target) const {
    return std::ranges::count(targets, kTargetNames.at(static_cast<std::size_t>(target))) > 0;
  }
};

struct IncludeSettings : SettingFields {
  TextList include_paths =
      Texts("include_paths", {}, {}, "Further folders to look for includes in, from the project's folder.");
};

/// The test for whether a file is an include needs the entry point too.
struct EntryPointSetting : SettingFields {
  std::optional<std::string> name =
      Text("entry_point", Unset{"`main`"},
           "The function to compile in HLSL, or to use in a `.spv` that has several.");
};

struct CompileSettings : SettingFields {
  TargetsSetting targets = Group<TargetsSetting>();
  VariantsCooked variants =
      Choice("shader_variants", VariantsCooked::kAll, {"all", "used"},
             R"(`"used"` cooks only the default variant, and those that materials and pipelines name.)");
  std::uint64_t max_variants = Integer<std::uint64_t>(
      "max_variants", 4096, {1, 1 << 20},
      "A shader with more variants to cook is an error, which shows how they multiply. Rules are tried on at "
      "most 2^20 combinations.");
  Settings defines =
      Table("defines", SettingType::kScalar, {}, "Macros that every variant is compiled with.");
  Optimization optimization = Choice("optimize", Optimization::kSpeed, {"none", "speed", "size"},
                                     R"(`"speed"` is as `glslc -O`. `"none"` keeps names for a debugger.)");
  std::uint8_t vulkan_minor =
      Choice<std::uint8_t>("vulkan", 1, {"1.0", "1.1", "1.2", "1.3"},
                           "The version of Vulkan. Mesh and ray stages take at least 1.2.");
  std::optional<ShaderStage> stage = Choice<ShaderStage>("stage", Unset{"from the file's text or name"},
                                                         kStageNames, "The stage that the shader is for.");
  EntryPointSetting entry_point = Group<EntryPointSetting>();
  Settings register_shifts = Table("register_shift", SettingType::kInteger, {0, 1 << 16},
                                   "What to add to the bindings of HLSL's `b`, `t`, `s` and `u` registers.");
};

/// A variant's code depends only on these options and on its preprocessed text.
struct CompileOptions {
  Language language = Language::kGlsl;
  std::optional<ShaderStage> stage;  ///< Only a `.spv` may lack it.
  std::string entry_point;           ///< Empty means `main`, or the only entry point of a `.spv`.
  std::uint8_t vulkan_minor = 1;
  Optimization optimization = Optimization::kSpeed;
  std::uint8_t targets = 0;                        ///< A bit for each ShaderTarget.
  Platform platform = Platform::kDesktop;          ///< Only Metal code depends on the platform.
  std::array<std::uint32_t, 4> register_shifts{};  ///< The shifts of HLSL's b, t, s and u registers.
  std::string dxc_version;

  bool Has(ShaderTarget target) const { return (targets >> static_cast<unsigned>(target) & 1U) != 0; }
};

struct ShaderSettings {
  CompileOptions options;
  std::string macros;  ///< Lines of `#define`.
  std::uint64_t max_variants = 0;
  std::optional<TextList> used;  ///< The selectors of the variants to cook. Unset means all of them.
};

StepInfo ImporterInfo();
StepInfo CookerInfo();

/// Returns the program that compiles DXIL.
Tool DxcTool();
bool WantsDxil(const Settings& settings);

CookPlan PlanShader(const PlanInput& input);

/// Works out the options of a cook job that PlanShader planned.
Result<ShaderSettings> ResolveSettings(const CookContext& context, const CanonicalShader& shader);

void Fields(auto& visit, Is<CompileOptions> auto& options) {
  visit(options.language, options.stage, options.entry_point, options.vulkan_minor, options.optimization,
        options.targets, options.platform, options.register_shifts, options.dxc_version);
}

}  // namespace galley::shader
