#include "pipeline/registry/sidecar_writer.h"

#include "base/try.h"
#include "pipeline/config/settings_file.h"
#include "pipeline/graph/id_clashes.h"
#include "pipeline/writer_lock.h"

namespace galley {
namespace {

Error HasChanged(const VirtualPath& file) {
  return {ErrorCode::kExists, file.Text() + " has changed"};
}

/// Returns the stamp of a sidecar that holds `text` and nothing else.
Result<Stamp> AdoptSidecar(const Mount& files, const VirtualPath& file, std::string_view text) {
  const FileTime now = Now();
  const Result<FileContent> found = ReadSettingsFile(files, file);
  if (!found || AsText(found->bytes) != text) return HasChanged(file);
  // galley dates its files back, so that any later write changes the stamp, however soon it comes.
  const bool is_dated_back =
      found->info.modified <= found->info.changed - kBackdating + std::chrono::seconds(1);
  return is_dated_back ? StampOf(found->info) : TrustedStampOf(found->info, now);
}

Result<WrittenSidecar> EditId(Project& project, const SidecarWrite& write) {
  // The writers of two platforms may disagree on which of two sidecars is the copy. They take turns, and each
  // looks whether the other sidecar still has the id, so that the id cannot vanish from both.
  GALLEY_ASSIGN(const auto turn, TakeTurnToEdit(project.work_root));
  GALLEY_ASSIGN(const FileContent old, project.sidecar_files->Read(write.file));
  const std::string_view old_text = AsText(old.bytes);
  const Sidecar before = ParseSidecar(old_text);
  if (before.id.value_or(AssetId{}) != write.claimed || ToolOfMetaFile(old.bytes) != OtherTool::kNone)
    return HasChanged(write.file);
  if (write.other_file) {
    const Result<FileContent> other = ReadSettingsFile(*project.sidecar_files, *write.other_file);
    if (other && ParseSidecar(AsText(other->bytes)).id.value_or(write.claimed) != write.claimed)
      return HasChanged(*write.other_file);
  }

  GALLEY_ASSIGN(const std::string text, WithId(old_text, write.id));
  // A power cut may empty a file that is not synced yet. galley can write a bare id again, but not what a
  // person has put beside it.
  Mount& files = old_text == NewSidecarText(write.claimed) ? *project.sidecar_files : *project.sources;
  GALLEY_TRY(files.Write(write.file, AsBytes(text), WriteMode::kReplace));
  return WrittenSidecar{.old_choices = Pack(before.choices), .new_choices = Pack(ParseSidecar(text).choices)};
}

}  // namespace

VirtualPath OwnSidecarPath(const Project& project, const SourceEntry& entry) {
  return entry.has_sidecar ? project.files.SidecarOnDisk(*entry.path)
                           : SidecarPath(project.files.OnDisk(*entry.path), SuffixOfNewSidecar(entry));
}

Result<Stamp> CreateSidecar(Project& project, const VirtualPath& source, std::string_view suffix,
                            AssetId id) {
  project.AssertUnlocked();
  const VirtualPath file = SidecarPath(project.files.OnDisk(source), suffix);
  const std::string text = NewSidecarText(id);
  const Result<FileInfo> info = project.sidecar_files->Write(file, AsBytes(text), WriteMode::kCreate);
  if (!info && info.GetError().code != ErrorCode::kExists) return info.GetError();
  GALLEY_ASSIGN(const Stamp stamp, info ? StampOf(*info) : AdoptSidecar(*project.sidecar_files, file, text));
  project.unsynced_sidecars.Add(project.root / file.Text());
  project.files.NoteSidecar(source, suffix, stamp);
  return stamp;
}

void NoteCreatedSidecar(Project& project, SourceEntry* entry, const VirtualPath& source, AssetId id,
                        Stamp stamp) {
  project.AssertLocked();
  if (entry == nullptr || entry->id != id) return project.files.DoubtSidecar(source);
  // A scan may have got there first, and what it read is at least as new.
  if (entry->has_sidecar) return;
  project.registry.SetClaim(*entry, id);
  entry->has_sidecar = true;
  // Choices that came from a stray sidecar which has since gone must not outlive it.
  entry->sidecar_stamp = entry->choices.empty() ? stamp : Stamp::kUnsure;
  if (!entry->choices.empty()) project.files.DoubtSidecar(source);
}

SidecarWrite PlanSidecarWrite(const Project& project, const SourceEntry& entry) {
  project.AssertLocked();
  SidecarWrite write{.source = *entry.path,
                     .file = OwnSidecarPath(project, entry),
                     .id = entry.id,
                     .claimed = entry.claimed};
  const SourceEntry* other =
      entry.has_sidecar ? RivalOf(project, entry) : project.registry.FindStraySidecar(entry);
  if (other != nullptr) write.other_file = project.files.SidecarOnDisk(*other->path);
  if (entry.has_sidecar) {
    write.action = SidecarWrite::Action::kEdit;
  } else if (other != nullptr) {
    write.action = SidecarWrite::Action::kFollowMove;
  }
  return write;
}

Result<WrittenSidecar> WriteSidecar(Project& project, const SidecarWrite& write) {
  project.AssertUnlocked();
  if (project.sidecars == Sidecars::kFrozen) {
    return Error{ErrorCode::kSystem, "has no sidecar with its id, and --frozen forbids writing one",
                 "cook without --frozen, then commit " + write.file.Text()};
  }
  WrittenSidecar written;
  if (write.action == SidecarWrite::Action::kCreate) {
    GALLEY_ASSIGN(written.stamp,
                  CreateSidecar(project, write.source, SidecarSuffixOf(write.file.Text()), write.id));
    return written;
  }
  if (write.action == SidecarWrite::Action::kEdit) {
    GALLEY_ASSIGN(written, EditId(project, write));
  } else {
    GALLEY_TRY(project.sidecar_files->Rename(write.other_file.value(), write.file));
  }
  project.unsynced_sidecars.Add(project.root / write.file.Text());
  return written;
}

bool NoteWrittenSidecar(Project& project, const SidecarWrite& write, const WrittenSidecar& written) {
  project.AssertLocked();
  SourceEntry* entry = project.registry.FindSource(write.source);
  if (write.action == SidecarWrite::Action::kCreate) {
    NoteCreatedSidecar(project, entry, write.source, write.id, written.stamp);
    return false;
  }
  project.files.DoubtSidecar(write.source);
  if (entry == nullptr || entry->id != write.id) return false;
  project.registry.SetClaim(*entry, write.id);
  entry->has_sidecar = true;
  entry->sidecar_stamp = Stamp::kUnsure;
  if (entry->choices.empty() || entry->choices != written.old_choices) return false;
  entry->choices = written.new_choices;
  return true;
}

}  // namespace galley
