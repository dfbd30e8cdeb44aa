// A shader's settings. docs/shaders.md is their manual.
#pragma once

#include "galley/cooker.h"
#include "galley/importer.h"
#include "kinds/shader/canonical.h"

namespace galley::shader {

inline constexpr const char* kEntryPoint = "entry_point";
inline constexpr const char* kIncludePaths = "include_paths";

/// The one key of a request: a list of selectors, as in selection.h.
inline constexpr const char* kRequestedVariants = "variants_in_use";

/// In the order of ShaderTarget.
inline constexpr std::array kTargetNames = {"spirv", "msl", "dxil"};

enum class Optimization : std::uint8_t { kNone, kSpeed, kSize };

/// With a variant's preprocessed text, all that its code depends on.
struct CompileOptions {
  Language language = Language::kGlsl;
  std::optional<ShaderStage> stage;  ///< Only a `.spv` may lack it.
  std::string entry_point;           ///< Empty for `main`, or a `.spv`'s only one.
  std::uint8_t vulkan_minor = 1;
  Optimization optimization = Optimization::kSpeed;
  std::uint8_t targets = 0;  ///< A bit for each ShaderTarget.
  Platform platform = Platform::kDesktop;
  std::array<std::uint32_t, 4> register_shifts{};  ///< For HLSL's b, t, s and u.
  std::string dxc_version;

  bool Has(ShaderTarget target) const { return (targets >> static_cast<unsigned>(target) & 1U) != 0; }
};

struct ShaderSettings {
  CompileOptions options;
  std::string macros;  ///< Lines of `#define`.
  std::uint64_t max_variants = 0;
  std::optional<TextList> used;  ///< Selectors. Nothing to cook every variant.
};

StepInfo ImporterInfo();
StepInfo CookerInfo();

/// What DXIL needs.
Tool DxcTool();
bool WantsDxil(const Settings& settings);

Settings PlanSettings(const PlanInput& input);

/// From what PlanSettings gave.
Result<ShaderSettings> ResolveSettings(const Settings& planned, const CanonicalShader& shader,
                                       Platform platform);

void Fields(auto& visit, Is<CompileOptions> auto& options) {
  visit(options.language, options.stage, options.entry_point, options.vulkan_minor, options.optimization,
        options.targets, options.platform, options.register_shifts, options.dxc_version);
}

}  // namespace galley::shader
