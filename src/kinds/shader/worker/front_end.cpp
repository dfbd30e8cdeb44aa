#include "kinds/shader/worker/front_end.h"

#include <glslang/Public/ResourceLimits.h>
#include <glslang/Public/ShaderLang.h>
#include <glslang/SPIRV/GlslangToSpv.h>

#include <algorithm>
#include <deque>
#include <set>

#include "kinds/shader/worker/compiler_log.h"

namespace galley::shader {
namespace {

constexpr int kDefaultVersion = 110;
constexpr std::size_t kMostReentries = 64;  // Into files that are being included already.
constexpr std::string_view kAllowIncludes = "#extension GL_GOOGLE_include_directive : enable\n";

/// Serves the files that the import gathered.
class BundleIncluder final : public glslang::TShader::Includer {
 public:
  explicit BundleIncluder(const CanonicalShader& shader) : shader_(shader) {}

  IncludeResult* includeLocal(const char* header, const char* includer, std::size_t depth) override {
    was_quoted_ = true;
    return Find('"' + std::string(header) + '"', includer, depth);
  }

  /// Also called when a quoted one has failed, and then its answer is the one that is reported.
  IncludeResult* includeSystem(const char* header, const char* includer, std::size_t depth) override {
    if (std::exchange(was_quoted_, false) && !results_.empty() && results_.back().headerName.empty())
      return &results_.back();
    return Find('<' + std::string(header) + '>', includer, depth);
  }

  void releaseInclude(IncludeResult* /*result*/) override {}

 private:
  IncludeResult* Find(const std::string& written, const char* includer, std::size_t depth) {
    const std::size_t from = std::strtoul(includer, nullptr, 10);
    const std::vector<IncludeLine>& includes = shader_.files[from < shader_.files.size() ? from : 0].includes;
    const auto include = std::ranges::find(includes, written, &IncludeLine::written);
    if (include == includes.end()) return Answer({}, "the file's name must stand alone on its line");
    if (!include->file) return Answer({}, include->why_not);
    if (depth > shader_.files.size() + kMostReentries)
      return Answer({}, "the file includes itself without end");
    const ShaderFile& file = shader_.At(*include->file);
    const bool is_repeat = file.is_once && !seen_.insert(*include->file).second;
    return Answer(std::to_string(static_cast<std::uint32_t>(*include->file)),
                  is_repeat ? std::string_view("\n") : file.text);
  }

  /// With no name, `text` is why it has failed.
  IncludeResult* Answer(const std::string& name, std::string_view text) {
    return &results_.emplace_back(name, text.data(), text.size(), nullptr);
  }

  const CanonicalShader& shader_;
  std::deque<IncludeResult> results_;
  std::set<FileIndex> seen_;
  bool was_quoted_ = false;
};

EShLanguage LanguageOf(ShaderStage stage) {
  constexpr std::array kLanguages = {
      EShLangVertex,     EShLangTessControl, EShLangTessEvaluation, EShLangGeometry, EShLangFragment,
      EShLangCompute,    EShLangTask,        EShLangMesh,           EShLangRayGen,   EShLangAnyHit,
      EShLangClosestHit, EShLangMiss,        EShLangIntersect,      EShLangCallable};
  return kLanguages.at(static_cast<std::size_t>(stage));
}

/// A glslang shader, with all that it points to.
class Unit {
 public:
  explicit Unit(const VariantSource& source)
      : includer(source.shader),
        shader(LanguageOf(source.options.stage.value())),
        text_(source.shader.files.front().text.c_str()) {
    [[maybe_unused]] static const bool is_ready = glslang::InitializeProcess();
    const CompileOptions& options = source.options;
    const bool is_hlsl = options.language == Language::kHlsl;
    preamble_ = std::string(is_hlsl ? "" : kAllowIncludes) + source.preamble;
    shader.setStringsWithLengthsAndNames(&text_, nullptr, &name_, 1);
    shader.setPreamble(preamble_.c_str());
    shader.setEntryPoint(options.entry_point.empty() ? "main" : options.entry_point.c_str());

    constexpr std::array kClients = {glslang::EShTargetVulkan_1_0, glslang::EShTargetVulkan_1_1,
                                     glslang::EShTargetVulkan_1_2, glslang::EShTargetVulkan_1_3};
    constexpr std::array kVersions = {glslang::EShTargetSpv_1_0, glslang::EShTargetSpv_1_3,
                                      glslang::EShTargetSpv_1_5, glslang::EShTargetSpv_1_6};
    shader.setEnvInput(is_hlsl ? glslang::EShSourceHlsl : glslang::EShSourceGlsl, shader.getStage(),
                       glslang::EShClientVulkan, 100);
    shader.setEnvClient(glslang::EShClientVulkan, kClients.at(options.vulkan_minor));
    shader.setEnvTarget(glslang::EShTargetSpv, kVersions.at(options.vulkan_minor));
    if (is_hlsl) SetUpHlsl(options);
  }

  BundleIncluder includer;
  glslang::TShader shader;
  EShMessages messages = static_cast<EShMessages>(EShMsgSpvRules | EShMsgVulkanRules | EShMsgCascadingErrors);

 private:
  void SetUpHlsl(const CompileOptions& options) {
    messages =
        static_cast<EShMessages>(messages | EShMsgReadHlsl | EShMsgHlslOffsets | EShMsgHlslLegalization);
    shader.setHlslIoMapping(true);
    shader.setAutoMapBindings(true);
    shader.setAutoMapLocations(true);
    constexpr std::array kRegisters = {glslang::EResUbo, glslang::EResTexture, glslang::EResSampler,
                                       glslang::EResUav};
    for (std::size_t i = 0; i < kRegisters.size(); ++i)
      shader.setShiftBinding(kRegisters.at(i), options.register_shifts.at(i));
  }

  const char* text_;
  const char* name_ = "0";
  std::string preamble_;
};

void EnsureAnError(Compiled& compiled) {
  if (compiled.errors.empty())
    compiled.errors.push_back({.text = "the compiler refuses it, and does not say why"});
}

}  // namespace

Preprocessed Preprocess(const VariantSource& source, std::string& text) {
  Unit unit(source);
  if (!unit.shader.preprocess(GetDefaultResources(), kDefaultVersion, ENoProfile, false, false, unit.messages,
                              &text, unit.includer)) {
    Compiled failure;
    ReadLog(unit.shader.getInfoLog(), source.shader, failure);
    EnsureAnError(failure);
    return {.errors = std::move(failure.errors)};
  }
  if (text.starts_with(kAllowIncludes)) text.erase(0, kAllowIncludes.size());
  std::vector<SourcePlace> lines = CompactLines(text, source.shader);
  return {.text = Hash::Of(text), .lines = std::move(lines)};
}

Spirv Translate(const VariantSource& source, Compiled& compiled) {
  Unit unit(source);
  glslang::TProgram program;
  program.addShader(&unit.shader);
  const bool is_valid =
      unit.shader.parse(GetDefaultResources(), kDefaultVersion, false, unit.messages, unit.includer) &&
      program.link(unit.messages) && (source.options.language != Language::kHlsl || program.mapIO());
  ReadLog(unit.shader.getInfoLog(), source.shader, compiled);
  ReadLog(program.getInfoLog(), source.shader, compiled);
  if (!is_valid) EnsureAnError(compiled);
  // After its first error, the HLSL parser only says what it was in the middle of.
  if (!is_valid && source.options.language == Language::kHlsl) compiled.errors.resize(1);
  if (!compiled.errors.empty()) return {};

  Spirv spirv;
  glslang::SpvOptions options;
  options.disableOptimizer = true;
  spv::SpvBuildLogger logger;
  glslang::GlslangToSpv(*program.getIntermediate(unit.shader.getStage()), spirv, &logger, &options);
  // What it cannot translate it leaves out.
  if (const std::string log = logger.getAllMessages();
      log.find("error: ") != std::string::npos || log.find("Missing functionality") != std::string::npos) {
    compiled.errors.push_back({.text = log.substr(0, log.find('\n'))});
    return {};
  }
  return spirv;
}

}  // namespace galley::shader
