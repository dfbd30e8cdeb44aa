// The worker task that preprocesses and compiles the variants of a shader.
#include "base/try.h"
#include "kinds/shader/worker/dxc.h"
#include "kinds/shader/worker/optimizer.h"
#include "kinds/shader/worker/reflection.h"

namespace galley::shader {
namespace {

constexpr std::size_t kHeaderWords = 5;

Result<Spirv> ReadSpirv(std::string_view bytes) {
  const char* help = "compile it again, for Vulkan";
  if (bytes.starts_with("\x07\x23\x02\x03")) return Unsupported("is big-endian SPIR-V", help);
  if (!bytes.starts_with("\x03\x02\x23\x07")) return Invalid("is not SPIR-V", help);
  if (bytes.size() % 4 != 0 || bytes.size() / 4 <= kHeaderWords) return Invalid("is cut short", help);
  Spirv spirv(bytes.size() / 4);
  std::memcpy(spirv.data(), bytes.data(), bytes.size());
  if (const Status valid = Validate(spirv); !valid) return Invalid(valid.GetError().message, help);
  return spirv;
}

void SetCode(Compiled& compiled, ShaderTarget target, ByteSpan code, const std::string& entry_point) {
  compiled.code.at(static_cast<std::size_t>(target)).assign(code.begin(), code.end());
  compiled.entry_points.at(static_cast<std::size_t>(target)) = entry_point;
}

Error CannotBecome(const std::string& target, const std::string& why) {
  return Unsupported("cannot be turned into " + target + ": " + why,
                     "take \"" + target + "\" out of this shader's shader_targets");
}

Result<MetalBindings> AddMsl(const Spirv& spirv, const CompileOptions& options, Compiled& compiled) {
  if (compiled.stage == ShaderStage::kGeometry || compiled.stage > ShaderStage::kCompute)
    return CannotBecome("msl", "SPIRV-Cross has no such stage for Metal");
  GALLEY_ASSIGN(CrossModule module, CrossModule::Open(spirv, SPVC_BACKEND_MSL, options.entry_point));
  const Result<std::string> text = module.Compile(
      {{SPVC_COMPILER_OPTION_MSL_VERSION, SPVC_MAKE_MSL_VERSION(2, 3, 0)},
       {SPVC_COMPILER_OPTION_MSL_PLATFORM,
        options.platform == Platform::kMobile ? SPVC_MSL_PLATFORM_IOS : SPVC_MSL_PLATFORM_MACOS}});
  if (!text) return CannotBecome("msl", text.GetError().message);
  SetCode(compiled, ShaderTarget::kMsl, AsBytes(*text), module.EntryPoint());
  return module.GetMetalBindings();
}

/// HLSL goes to dxc as it was written, so that its registers and semantics stay.
Status AddDxil(const Spirv& spirv, const VariantSource& source, WorkerContext& context, Compiled& compiled) {
  std::string hlsl;
  std::string entry_point = "main";
  if (source.options.language == Language::kHlsl) {
    Preprocess(source, hlsl);
    if (!source.options.entry_point.empty()) entry_point = source.options.entry_point;
  } else {
    GALLEY_ASSIGN(CrossModule module,
                  CrossModule::Open(spirv, SPVC_BACKEND_HLSL, source.options.entry_point));
    Result<std::string> text = module.Compile(
        {{SPVC_COMPILER_OPTION_HLSL_SHADER_MODEL, compiled.stage > ShaderStage::kCompute ? 65 : 60}});
    if (!text) return CannotBecome("dxil", text.GetError().message);
    hlsl = *std::move(text);
  }
  GALLEY_ASSIGN(const Bytes dxil, CompileDxil(hlsl, compiled.stage, entry_point, context));
  SetCode(compiled, ShaderTarget::kDxil, dxil, entry_point);
  return {};
}

Status CompileVariant(const VariantSource& source, WorkerContext& context, Compiled& compiled) {
  const CompileOptions& options = source.options;
  const bool is_ready = options.language == Language::kSpirv;
  GALLEY_ASSIGN(Spirv spirv,
                is_ready ? ReadSpirv(source.shader.files.front().text) : Translate(source, compiled));
  if (spirv.empty()) return {};
  // Optimising strips the names.
  GALLEY_ASSIGN(const CrossModule named, CrossModule::Open(spirv, SPVC_BACKEND_NONE, options.entry_point));
  compiled.stage = named.Stage();
  if (!is_ready) {
    GALLEY_TRY(Optimize(spirv, options));
    GALLEY_TRY(Validate(spirv));
  }
  SetCode(compiled, ShaderTarget::kSpirv, options.Has(ShaderTarget::kSpirv) ? BytesOf(spirv) : ByteSpan(),
          named.EntryPoint());
  MetalBindings metal;
  if (options.Has(ShaderTarget::kMsl)) {
    GALLEY_ASSIGN(metal, AddMsl(spirv, options, compiled));
  }
  if (options.Has(ShaderTarget::kDxil)) GALLEY_TRY(AddDxil(spirv, source, context, compiled));
  Reflect(named, metal, options, compiled);
  return {};
}

Result<Bytes> RunShaderTask(ByteSpan input, WorkerContext& context) {
  const ShaderTask task = Unpack<ShaderTask>(input).value();
  GALLEY_ASSIGN(const CanonicalShader shader, UnpackShader(task.product));
  if (task.type == ShaderTask::Type::kPreprocess) {
    std::vector<Preprocessed> variants;
    for (const std::string& preamble : task.preambles) {
      std::string text;
      variants.push_back(shader.language == Language::kSpirv
                             ? Preprocessed{.text = Hash::Of(shader.files.front().text)}
                             : Preprocess({shader, task.options, preamble}, text));
    }
    return Pack(variants);
  }
  Compiled compiled;
  if (const Status done = CompileVariant({shader, task.options, task.preambles.at(0)}, context, compiled);
      !done) {
    if (done.GetError().code == ErrorCode::kSystem) return done.GetError();
    compiled.errors.push_back({.text = done.GetError().message, .help = done.GetError().help});
  }
  return Pack(compiled);
}

}  // namespace
}  // namespace galley::shader

namespace galley {

std::vector<WorkerTask> ShaderWorkerTasks() {
  return {{shader::kCompileTask.name, shader::kCompileTask.version, shader::RunShaderTask}};
}

}  // namespace galley
