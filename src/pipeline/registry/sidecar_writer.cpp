#include "pipeline/registry/sidecar_writer.h"

#include "base/try.h"

namespace galley {

Result<Stamp> CreateSidecar(Project& project, const VirtualPath& source, AssetId id) {
  const VirtualPath path = SidecarPath(project.files.OnDisk(source));
  GALLEY_ASSIGN(const FileInfo info,
                project.sidecar_files->Write(path, AsBytes(NewSidecarText(id)), WriteMode::kCreate));
  return StampOf(info);
}

void NoteCreatedSidecar(Project& project, SourceEntry& entry, Stamp stamp) {
  // A scan may have got there first, and what it read is at least as new.
  if (entry.sidecar_stamp != Stamp::kNone) return;
  entry.claimed = entry.id;
  entry.sidecar_stamp = stamp;
  project.registry.MarkChanged(entry);
  project.files.NoteSidecar(*entry.path, stamp);
}

Status WriteSidecar(Project& project, SourceEntry& entry) {
  const VirtualPath path = project.files.SidecarOnDisk(*entry.path);
  if (entry.sidecar_stamp != Stamp::kNone) {
    GALLEY_ASSIGN(const FileContent old, project.sidecar_files->Read(path));
    if (ParseSidecar(AsText(old.bytes)).id.value_or(AssetId{}) != entry.claimed)
      return Error{ErrorCode::kExists, path.Text() + " has changed"};
    GALLEY_ASSIGN(const std::string text, WithId(AsText(old.bytes), entry.id));
    GALLEY_TRY(project.sidecar_files->Write(path, AsBytes(text), WriteMode::kReplace));
    // Its settings now stand on other lines.
    if (Pack(ParseSidecar(AsText(old.bytes)).choices) == entry.choices)
      entry.choices = Pack(ParseSidecar(text).choices);
  } else if (const SourceEntry* stray = project.registry.FindStraySidecar(entry)) {
    GALLEY_TRY(project.sidecar_files->Rename(project.files.SidecarOnDisk(*stray->path), path));
  } else {
    GALLEY_ASSIGN(const Stamp stamp, CreateSidecar(project, *entry.path, entry.id));
    // Choices that came from a stray sidecar which has since gone must not outlive it.
    NoteCreatedSidecar(project, entry, entry.choices.empty() ? stamp : Stamp::kUnsure);
    return {};
  }
  entry.claimed = entry.id;
  entry.sidecar_stamp = Stamp::kUnsure;
  project.files.DoubtSidecar(*entry.path);
  project.registry.MarkChanged(entry);
  return {};
}

}  // namespace galley
