#include "pipeline/upkeep/move.h"

#include <algorithm>

#include "base/try.h"
#include "pipeline/config/settings_file.h"
#include "pipeline/files/path_resolver.h"
#include "pipeline/new_source.h"
#include "pipeline/registry/sidecar_writer.h"

namespace galley {
namespace {

struct SidecarEdit {
  VirtualPath path;
  std::optional<Bytes> before;
  std::string after;
};

/// A file that is no source has no sidecar to remember its old path, so its readers must move with it.
Status CheckNoReaderIsLeftBehind(Project& project, const VirtualPath& from) {
  Status outcome;
  project.registry.ForEach([&](SourceEntry& entry) {
    if (entry.importer == nullptr || !entry.has_edges || entry.path->IsWithin(from)) return;
    for (const RecordedRead& read : project.registry.GetRecord(entry).reads) {
      const Result<ResolvedPath> file = ResolvePath(project.files, *entry.path, read.path, read.search);
      if (!file || !file->path.IsWithin(from) || project.registry.FindSource(file->path) != nullptr) continue;
      outcome =
          Invalid(entry.path->Text() + " reads " + file->path.Text() + " by its path, and would lose it",
                  "move the two together, by moving a folder that holds both");
    }
  });
  return outcome;
}

/// An alias only finds what is not found without it. `from` is all that moves.
Status CheckPathsKeepTheirMeaning(Project& project, const MovedSource& move, const VirtualPath& from) {
  const auto check = [&](const std::string& written, PathSearch search) -> Status {
    const Result<ResolvedPath> before = ResolvePath(project.files, move.from, written, search);
    const Result<ResolvedPath> after = ResolvePath(project.files, move.to, written, search);
    if (!before || !after || before->path == after->path || before->path.IsWithin(from)) return {};
    return Invalid(move.from.Text() + " uses " + before->path.Text() + ", and would use " +
                       after->path.Text() + " instead",
                   "rename the second of those first, or refer to the first by id");
  };
  const SourceRecord record = project.registry.GetRecord(*project.registry.FindSource(move.from));
  for (const RecordedRead& read : record.reads) GALLEY_TRY(check(read.path, read.search));
  for (const AssetDraft& draft : record.import.assets) {
    for (const Reference& reference : draft.references) {
      if (!reference.path.empty()) GALLEY_TRY(check(reference.path, reference.search));
    }
  }
  return {};
}

Result<std::vector<MovedSource>> SourcesToMove(Project& project, const VirtualPath& from,
                                               const VirtualPath& to) {
  std::vector<MovedSource> moves;
  std::unordered_set<AssetId> copied;
  project.registry.ForEach([&](const SourceEntry& entry) {
    if (entry.importer != nullptr && entry.claimed != entry.id) copied.insert(entry.claimed);
    if (entry.importer == nullptr || !entry.path->IsWithin(from)) return;
    moves.push_back({*entry.path, *entry.path == from ? to : to.Child(entry.path->RelativeTo(from))});
  });
  std::sort(moves.begin(), moves.end(), [](const auto& a, const auto& b) { return a.from < b.from; });

  for (const MovedSource& move : moves) {
    if (const Status usable = CheckCanBeSource(project.steps, *project.config, move.to); !usable)
      return Within(move.to.Text(), usable.GetError());
    if (project.steps.ImporterFor(move.to, *project.config) !=
        project.steps.ImporterFor(move.from, *project.config))
      return Invalid("moving does not convert a file", "keep the extension ." + move.from.Extension());
    GALLEY_TRY(CheckPathsKeepTheirMeaning(project, move, from));
    const SourceEntry& source = *project.registry.FindSource(move.from);
    if (copied.contains(source.claimed) && source.claimed == source.id)
      return Invalid(move.from.Text() + " has been copied with its sidecar",
                     "run `galley cook` first, which gives the copy an id of its own");
    for (const VirtualPath& other : project.graph.Followers(NameTopic(move.to.Text()))) {
      if (other != move.from)
        return Invalid(move.to.Text() + " is a name of " + other.Text(),
                       "remove it from that file's sidecar first");
    }
  }
  return moves;
}

Result<SidecarEdit> PlanEdit(Project& project, const MovedSource& move) {
  SidecarEdit edit{OwnSidecarPath(project, *project.registry.FindSource(move.from))};
  Result<FileContent> file = ReadSettingsFile(*project.sources, edit.path);
  if (!file && file.GetError().code != ErrorCode::kNotFound) return file.GetError();
  if (file) edit.before = std::move(file->bytes);
  Result<std::string> text =
      WithAlias(edit.before ? AsText(*edit.before) : "version = 1\n", move.from.Text(), move.to.Text());
  if (!text) return Within(edit.path.Text(), text.GetError());
  edit.after = *std::move(text);
  return edit;
}

/// Moves a file or a folder. A file takes along its sidecar, and another tool's `.meta`, which that tool
/// expects to find beside it.
Status Rename(Project& project, const VirtualPath& from, const VirtualPath& to, const SidecarEdit* sidecar) {
  Mount& files = *project.sources;
  const VirtualPath on_disk = project.files.OnDisk(from);
  std::vector<MovedSource> renames = {{on_disk, to}};
  const bool has_spare = sidecar != nullptr && sidecar->path.Text().ends_with(kSpareSidecarSuffix);
  if (sidecar != nullptr)
    renames.push_back({sidecar->path, SidecarPath(to, has_spare ? kSpareSidecarSuffix : kSidecarSuffix)});
  if ((sidecar == nullptr || has_spare) && files.Stat(SidecarPath(on_disk), Links::kDoNotFollow))
    renames.push_back({SidecarPath(on_disk), SidecarPath(to)});

  for (std::size_t done = 0; done < renames.size(); ++done) {
    if (renames[done].from == renames[done].to) continue;
    const Status renamed = files.Rename(renames[done].from, renames[done].to);
    if (renamed) continue;
    while (done-- > 0) (void)files.Rename(renames[done].to, renames[done].from);
    return renamed.GetError();
  }
  return {};
}

}  // namespace

Result<std::vector<MovedSource>> MoveSources(const Inspection& inspection, const VirtualPath& from,
                                             const VirtualPath& to) {
  Project& project = Project::Of(inspection);
  const ProjectLock lock(project.mutex);
  Mount& files = *project.sources;
  const Result<FileInfo> info = files.Stat(project.files.OnDisk(from), Links::kDoNotFollow);
  if (!info || from.IsRoot() || IsClutter(from))
    return NotFound(from.Text() + " is not a source or a folder of the project",
                    "give a path from the project's folder, " + project.root.Text());
  const bool is_folder = info->type == FileType::kFolder;
  GALLEY_TRY(CheckNoReaderIsLeftBehind(project, from));
  if (!is_folder && project.registry.FindSource(from) == nullptr)
    return Invalid(from.Text() + " is not a source", "move it as you would any file");
  if (to.IsWithin(from)) return Invalid(from.Text() + " cannot move onto or into itself");
  GALLEY_TRY(CheckNoLinkAbove(files, from));
  GALLEY_TRY(CheckNoLinkAbove(files, to));
  // A sidecar that is already spelled as the new name is the source's own, when only the letter case changes.
  for (const VirtualPath& taken :
       {project.files.OnDisk(to), project.files.SidecarOnDisk(to), SidecarPath(to)}) {
    if (taken != project.files.SidecarOnDisk(from) && files.Stat(taken, Links::kDoNotFollow))
      return Error{ErrorCode::kExists, taken.Text() + " exists already",
                   "choose another name, or remove it first"};
  }

  GALLEY_ASSIGN(std::vector<MovedSource> moves, SourcesToMove(project, from, to));
  std::vector<SidecarEdit> edits;
  for (const MovedSource& move : moves) {
    GALLEY_ASSIGN(edits.emplace_back(), PlanEdit(project, move));
  }

  // Aliases go in first. A source that has its own path as an alias is valid, so a crash here does no harm.
  Status outcome;
  std::size_t written = 0;
  for (; outcome && written < edits.size(); ++written) {
    const auto file = files.Write(edits[written].path, AsBytes(edits[written].after), WriteMode::kReplace);
    if (!file) outcome = file.GetError();
  }
  if (outcome) outcome = Rename(project, from, to, is_folder ? nullptr : &edits.front());
  if (outcome) return moves;

  for (const SidecarEdit& edit : std::span(edits).first(written))
    edit.before ? (void)files.Write(edit.path, *edit.before, WriteMode::kReplace)
                : (void)files.Remove(edit.path);
  return outcome.GetError();
}

}  // namespace galley
