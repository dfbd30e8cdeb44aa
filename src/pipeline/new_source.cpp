#include "pipeline/new_source.h"

#include <algorithm>

#include "base/text.h"
#include "base/try.h"
#include "pipeline/commands/command_steps.h"
#include "pipeline/files/spelling.h"
#include "pipeline/project.h"

namespace galley {

Status CheckCanBeSource(const StepTable& steps, const ProjectConfig& config, const VirtualPath& path) {
  if (ValidUtf8(path.Text()) != path.Text())
    return Invalid("has a name that is not valid UTF-8", "rename it");
  if (IsClutter(path) || config.Ignores(path))
    return NotFound("is ignored", "rename it, or change the ignore list in galley.toml");
  if (steps.ImporterFor(path, config) != nullptr) return {};
  return Unsupported(path.Extension().empty() ? "has no extension, so no importer takes it"
                                              : "no importer takes ." + path.Extension() + " files");
}

Status CheckNoLinkAbove(const Mount& sources, const VirtualPath& path) {
  for (VirtualPath folder = path.Parent(); !folder.IsRoot(); folder = folder.Parent()) {
    const Result<FileInfo> info = sources.Stat(folder, Links::kDoNotFollow);
    if (info && info->type != FileType::kFolder)
      return Invalid(folder.Text() + " is a link or a file, not a folder", "choose another place");
  }
  return {};
}

Result<bool> WriteNewFile(Mount& sources, const VirtualPath& path, ByteSpan bytes) {
  GALLEY_TRY(CheckNoLinkAbove(sources, path));
  const Result<FileInfo> written = sources.Write(path, bytes, WriteMode::kCreate);
  if (written) return true;
  if (written.GetError().code != ErrorCode::kExists) return written.GetError();
  const Result<FileContent> old = sources.Read(path);
  if (old && std::ranges::equal(old->bytes, bytes)) return false;
  if (old && WasEmptiedByPowerCut(*old)) {
    GALLEY_TRY(sources.Write(path, bytes, WriteMode::kReplace));
    return true;
  }
  return Error{ErrorCode::kExists, "is in the project already, with other content",
               "galley never changes a source: choose another place, or replace the file yourself"};
}

Status WriteNewSource(Project& project, std::string_view path, ByteSpan bytes) {
  const std::optional<VirtualPath> parsed = VirtualPath::Parse(Composed(path));
  if (!parsed) return Invalid("is outside the project", "give a path relative to the project's folder");
  GALLEY_ASSIGN(ProjectConfig config, ReadConfig(*project.sources));
  GALLEY_TRY(BindCommands(project, config));
  GALLEY_TRY(CheckCanBeSource(project.steps, config, *parsed));
  GALLEY_TRY(WriteNewFile(*project.sources, project.files.OnDisk(*parsed), bytes));
  return {};
}

}  // namespace galley
