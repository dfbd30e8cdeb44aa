#include "kinds/mesh/worker/blender/run_blender.h"

#include <export_scripts.h>
#include <fmt/core.h>

#include <charconv>

#include "base/text.h"
#include "base/try.h"
#include "kinds/mesh/import/model_reader.h"
#include "kinds/mesh/import/omissions.h"
#include "kinds/mesh/import/settings.h"
#include "platform/files.h"
#include "platform/program.h"
#include "platform/system.h"

namespace galley::blender {
namespace {

/// Returns the program's version as a .blend writes it, which is 304 for "Blender 3.4.1".
Result<int> VersionOf(const DiskPath& program) {
  GALLEY_ASSIGN(const ProgramResult ran, RunProgram({program, {"--version"}}));
  const std::size_t line = ('\n' + ran.output).find("\nBlender ");
  const char* end = ran.output.data() + ran.output.size();
  int major = 0;
  int minor = 0;
  const char* dot =
      line == std::string::npos ? end : std::from_chars(ran.output.data() + line + 8, end, major).ptr;
  if (dot == end || std::from_chars(dot + 1, end, minor).ec != std::errc() || major > 999 || minor > 999)
    return Error{ErrorCode::kSystem,
                 fmt::format("Blender does not say its version ({})", ran.end.description),
                 "check that it starts, or raise worker_memory_mib under [limits] in galley.toml"};
  return major * 100 + minor;
}

/// An older Blender opens many newer files, but leaves out in silence what it does not know.
Status CheckIsNewEnough(int version, const Stage& stage) {
  if (stage.newest_version <= version) return {};
  const auto text = [](int number) { return fmt::format("{}.{}", number / 100, number % 100); };
  const std::string file =
      stage.newest_library.empty() ? "the file" : "the linked library \"" + stage.newest_library + '"';
  return Unsupported(fmt::format("{} was saved by Blender {}, and the installed {} is too old for it", file,
                                 text(stage.newest_version), text(version)),
                     "install a newer Blender, or set GALLEY_BLENDER to one; or put a .glb of the same name "
                     "beside the file");
}

ProgramCall ExportCall(const DiskPath& program, const Stage& stage, const DiskPath& folder,
                       const Settings& settings) {
  ProgramCall call{program,
                   {"-b", "--factory-startup", "-noaudio", "-Y", stage.source.Text(), "--python-exit-code",
                    "1", "-P", (folder / "export.py").Text(), "--", folder.Text()}};
  const auto chosen = ReadSettings<mesh::BlenderSettings>(settings);
  if (chosen.apply_modifiers) call.arguments.emplace_back("apply_modifiers");
  const auto model = ReadSettings<mesh::ModelSettings>(settings);
  if (model.include_hidden) call.arguments.emplace_back("include_hidden");
  if (model.forms.value_or(mesh::MeshForms::kMerged) != mesh::MeshForms::kMerged)
    call.arguments.emplace_back("scene");
  call.environment = {
      {"PYTHONHOME", ""}, {"PYTHONPATH", ""}, {kIsWindows ? "TEMP" : "TMPDIR", folder.Text()}};
  // A distribution's Blender takes the first Python on PATH for its own.
  if (!kIsWindows)
    call.environment["PATH"] =
        program.Parent().Text() + ":/usr/bin:" + EnvironmentVariable("PATH").value_or("/bin");
  return call;
}

/// Returns what follows `word` on each line of the script's report that starts with it.
std::vector<std::string> Reported(std::string_view report, std::string_view word) {
  std::vector<std::string> texts;
  while (!report.empty()) {
    const std::string_view line = report.substr(0, report.find('\n'));
    if (line.starts_with(word) && line.size() > word.size())
      texts.push_back(ValidUtf8(line.substr(word.size() + 1)));
    report.remove_prefix(std::min(line.size() + 1, report.size()));
  }
  return texts;
}

Status CheckRun(const ProgramResult& ran, std::string_view report) {
  if (const auto lacks = Reported(report, "machine"); !lacks.empty())
    return Error{ErrorCode::kSystem, "the installed Blender cannot export glTF: " + lacks.front(),
                 "it needs NumPy and its glTF add-on; on Debian and Ubuntu, install python3-numpy"};
  if (ran.end.cause == ProcessEnd::Cause::kKilled)
    return Error{ErrorCode::kSystem, "Blender was killed (" + ran.end.description + ")",
                 "check that the machine has free memory, then cook again"};
  const std::vector<std::string> errors = Reported(report, "error");
  if (ran.succeeded && errors.empty()) return {};
  return Invalid(fmt::format("Blender cannot export the file ({})",
                             errors.empty() ? ran.end.description : errors.front()),
                 "try exporting it as glTF in Blender; if it is large, raise worker_memory_mib under "
                 "[limits] in galley.toml");
}

/// Returns the text before the next tab, and removes that and the tab from `line`.
std::string_view TakeField(std::string_view& line) {
  const std::string_view field = line.substr(0, line.find('\t'));
  line.remove_prefix(std::min(field.size() + 1, line.size()));
  return field;
}

}  // namespace

void Export::ReportOmissions(JobContext& context) const {
  using Weight = mesh::Omission::Weight;
  mesh::Omissions omissions;
  for (const auto& [weight, lines] :
       {std::pair(Weight::kWarning, &warnings), std::pair(Weight::kNote, &notes)}) {
    for (std::string_view line : *lines) {
      const std::string_view message = TakeField(line);
      const std::string_view help = TakeField(line);
      omissions.Add({weight, message, help}, line);
    }
  }
  omissions.Report(context);
}

Result<Export> RunBlender(const Stage& stage, const DiskPath& folder, const Settings& settings) {
  const Tool tool = mesh::BlenderTool();
  const std::optional<DiskPath> program = FindProgram(tool.program, tool.variable);
  if (!program) return Error{ErrorCode::kSystem, "needs Blender, which was not found", "install it"};
  GALLEY_ASSIGN(const int version, VersionOf(*program));
  GALLEY_TRY(CheckIsNewEnough(version, stage));
  for (const ExportScript& script : kExportScripts)
    GALLEY_TRY(WriteFile(folder / script.name, AsBytes(script.text), WriteMode::kDirect));
  GALLEY_ASSIGN(const ProgramResult ran, RunProgram(ExportCall(*program, stage, folder, settings)));

  const Result<FileContent> report_file = ReadFile(folder / "report.txt");
  const std::string_view report = report_file ? AsText(report_file->bytes) : "";
  GALLEY_TRY(CheckRun(ran, report));
  Result<FileContent> glb = ReadFile(folder / "model.glb");
  if (!glb) return Invalid("Blender exported nothing from the file", "try exporting it as glTF in Blender");
  Export exported{std::move(glb->bytes), Reported(report, "image"), Reported(report, "shapes"),
                  Reported(report, "warning"), Reported(report, "note")};
  for (const std::string& unit : Reported(report, "unit"))
    std::from_chars(unit.data(), unit.data() + unit.size(), exported.unit);
  return exported;
}

}  // namespace galley::blender
