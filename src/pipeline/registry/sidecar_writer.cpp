#include "pipeline/registry/sidecar_writer.h"

#include "base/try.h"

namespace galley {
namespace {

Status EditId(Project& project, SourceEntry& entry, const VirtualPath& file) {
  GALLEY_ASSIGN(const FileContent old, project.sidecar_files->Read(file));
  const std::string_view old_text = AsText(old.bytes);
  if (ParseSidecar(old_text).id.value_or(AssetId{}) != entry.claimed ||
      ToolOfMetaFile(old.bytes) != OtherTool::kNone)
    return Error{ErrorCode::kExists, file.Text() + " has changed"};
  GALLEY_ASSIGN(const std::string text, WithId(old_text, entry.id));
  // A power cut may empty a file that is not synced yet. galley can write a bare id again, but not what a
  // person has put beside it.
  const bool is_bare = old_text == NewSidecarText(entry.claimed);
  GALLEY_TRY(WriteFile(project.root / file.Text(), AsBytes(text), WriteMode::kReplace,
                       is_bare ? Durability::kCached : Durability::kOnDisk));
  // Its settings now stand on other lines.
  if (Pack(ParseSidecar(old_text).choices) == entry.choices) entry.choices = Pack(ParseSidecar(text).choices);
  return {};
}

}  // namespace

VirtualPath OwnSidecarPath(const Project& project, const SourceEntry& entry) {
  return entry.has_sidecar ? project.files.SidecarOnDisk(*entry.path)
                           : SidecarPath(project.files.OnDisk(*entry.path), SuffixOfNewSidecar(entry));
}

Result<Stamp> CreateSidecar(Project& project, const VirtualPath& file, AssetId id) {
  GALLEY_ASSIGN(const FileInfo info,
                project.sidecar_files->Write(file, AsBytes(NewSidecarText(id)), WriteMode::kCreate));
  project.unsynced_sidecars.Add(project.root / file.Text());
  return StampOf(info);
}

void NoteCreatedSidecar(Project& project, SourceEntry& entry, const VirtualPath& file, Stamp stamp) {
  // A scan may have got there first, and what it read is at least as new.
  if (entry.has_sidecar) return;
  project.registry.SetClaim(entry, entry.id);
  entry.has_sidecar = true;
  entry.sidecar_stamp = stamp;
  project.files.NoteSidecar(*entry.path, SidecarSuffixOf(file.Text()), stamp);
}

Status WriteSidecar(Project& project, SourceEntry& entry) {
  const VirtualPath file = OwnSidecarPath(project, entry);
  if (entry.has_sidecar) {
    GALLEY_TRY(EditId(project, entry, file));
  } else if (const SourceEntry* stray = project.registry.FindStraySidecar(entry)) {
    GALLEY_TRY(project.sidecar_files->Rename(project.files.SidecarOnDisk(*stray->path), file));
  } else {
    GALLEY_ASSIGN(const Stamp stamp, CreateSidecar(project, file, entry.id));
    // Choices that came from a stray sidecar which has since gone must not outlive it.
    NoteCreatedSidecar(project, entry, file, entry.choices.empty() ? stamp : Stamp::kUnsure);
    return {};
  }
  project.unsynced_sidecars.Add(project.root / file.Text());
  project.registry.SetClaim(entry, entry.id);
  entry.has_sidecar = true;
  entry.sidecar_stamp = Stamp::kUnsure;
  project.files.DoubtSidecar(*entry.path);
  return {};
}

}  // namespace galley
