#include "pipeline/registry/sidecar_reader.h"

#include "pipeline/config/settings_file.h"
#include "pipeline/files/unsynced_files.h"

namespace galley {

FoundSidecar ReadSidecar(const Project& project, const VirtualPath& source) {
  const FileTime now = Now();
  const VirtualPath path = project.files.SidecarOnDisk(source);
  const Result<FileContent> file = ReadSettingsFile(*project.sources, path);
  if (!file && file.GetError().code == ErrorCode::kNotFound) return {};
  if (!file) return {.stamp = Stamp::kUnsure, .own = Sidecar{.choices = {.error = file.GetError()}}};

  FoundSidecar found;
  const bool is_spare = path.Text().ends_with(kSpareSidecarSuffix);
  if (!is_spare) {
    found.other_tool = ToolOfMetaFile(file->bytes);
  } else if (const auto meta = ReadSettingsFile(*project.sources, SidecarPath(SourceOfSidecar(path)))) {
    found.other_tool = ToolOfMetaFile(meta->bytes);
  }
  if (project.sidecars == Sidecars::kWritten && WasEmptiedByPowerCut(*file) &&
      project.sidecar_files->Remove(path))
    return found;
  found.stamp = TrustedStampOf(file->info, now);
  if (is_spare || found.other_tool == OtherTool::kNone) found.own = ParseSidecar(AsText(file->bytes));
  return found;
}

}  // namespace galley
