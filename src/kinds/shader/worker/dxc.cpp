#include "kinds/shader/worker/dxc.h"

#include <fmt/core.h>

#include "base/try.h"
#include "kinds/shader/settings.h"
#include "platform/files.h"
#include "platform/program.h"

namespace galley::shader {
namespace {

const char* ProfileOf(ShaderStage stage) {
  constexpr std::array kProfiles = {"vs_6_0", "hs_6_0", "ds_6_0", "gs_6_0",
                                    "ps_6_0", "cs_6_0", "as_6_5", "ms_6_5"};
  return stage <= ShaderStage::kMesh ? kProfiles.at(static_cast<std::size_t>(stage)) : "lib_6_3";
}

/// Returns what follows "error: ". The place before it is in a file that is about to go.
std::string FirstError(const ProgramResult& ran) {
  constexpr std::string_view kMark = "error: ";
  const std::size_t mark = ran.output.find(kMark);
  if (mark == std::string::npos) return ran.end.description;
  return ran.output.substr(mark + kMark.size(), ran.output.find_first_of("\r\n", mark) - mark - kMark.size());
}

}  // namespace

Result<Bytes> CompileDxil(std::string_view hlsl, ShaderStage stage, const std::string& entry_point,
                          WorkerContext& context) {
  const Tool tool = DxcTool();
  const std::optional<DiskPath> program = FindProgram(tool.program, tool.variable);
  if (!program) return Error{ErrorCode::kSystem, "needs dxc, which is no longer there", "install it again"};
  GALLEY_ASSIGN(const std::string scratch, context.ScratchFolder());
  const DiskPath input = DiskPath(scratch) / "shader.hlsl";
  const DiskPath output = DiskPath(scratch) / "shader.dxil";
  GALLEY_TRY(WriteFile(input, AsBytes(hlsl), WriteMode::kDirect));
  GALLEY_ASSIGN(
      const ProgramResult ran,
      RunProgram(
          {*program, {"-T", ProfileOf(stage), "-E", entry_point, "-Fo", output.Text(), input.Text()}}));
  if (ran.end.cause == ProcessEnd::Cause::kKilled)
    return Error{ErrorCode::kSystem, fmt::format("dxc was killed ({})", ran.end.description), "cook again"};
  Result<FileContent> file = ReadFile(output);
  if (ran.succeeded && file && !file->bytes.empty()) return std::move(file->bytes);
  return Invalid("dxc refuses it: " + FirstError(ran),
                 R"(mend that, or take "dxil" out of this shader's shader_targets)");
}

}  // namespace galley::shader
