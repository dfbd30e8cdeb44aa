#include "pipeline/query/registry_view.h"

#include <algorithm>

#include "pipeline/commands/converter_advice.h"
#include "pipeline/files/spelling.h"
#include "pipeline/previewer.h"
#include "pipeline/query/idle_rules.h"
#include "pipeline/registry/naming.h"

namespace galley {
namespace {

/// True for a file that no importer takes and no source reads, and that galley.toml does not ignore.
bool HasNoUse(const Project& project, const VirtualPath& path, const FileFacts& facts) {
  return facts.exists && project.steps.ImporterFor(path, *project.config) == nullptr &&
         !project.config->Ignores(path) && !project.graph.HasFollowers(InputTopic(path.Text()));
}

}  // namespace

AssetState StateOf(const Project& project, const SourceEntry& entry) {
  project.AssertLocked();
  if (entry.in_progress || entry.publication > project.publications_ended) return AssetState::kImporting;
  if (entry.stale) return AssetState::kStale;
  return entry.failed ? AssetState::kFailed : AssetState::kLoaded;
}

std::optional<SourceInfo> RegistryView::Find(std::string_view path) const {
  const std::optional<VirtualPath> parsed = VirtualPath::Parse(Composed(path));
  if (!parsed || !project_.is_loaded) return std::nullopt;
  ProjectLock lock(project_.mutex);
  return InfoOf(project_.registry.FindSource(*parsed), std::move(lock));
}

std::optional<SourceInfo> RegistryView::Find(AssetId id) const {
  if (!project_.is_loaded) return std::nullopt;
  ProjectLock lock(project_.mutex);
  return InfoOf(project_.registry.Find(id), std::move(lock));
}

std::optional<SourceInfo> RegistryView::InfoOf(const SourceEntry* entry, ProjectLock lock) const {
  if (entry == nullptr) return std::nullopt;
  SourceInfo info{entry->path->Text(), entry->id, StateOf(project_, *entry)};
  SourceRecord record = project_.UnlockAndReadRecord(*entry, lock);
  info.diagnostics = std::move(record.diagnostics);
  for (const AssetRecord& asset : record.live.assets) {
    info.assets.push_back({asset.id, FullName(record.live.name.empty() ? info.path : record.live.name, asset),
                           asset.kind, asset.dependencies, FindPreview(project_, asset.cooked.output)});
  }
  return info;
}

std::vector<std::string> RegistryView::Sources() const {
  if (!project_.is_loaded) return {};
  std::vector<std::string> paths;
  const std::lock_guard lock(project_.mutex);
  project_.registry.ForEach([&](const SourceEntry& entry) {
    if (entry.importer != nullptr) paths.push_back(entry.path->Text());
  });
  std::sort(paths.begin(), paths.end());
  return paths;
}

std::vector<Diagnostic> RegistryView::Diagnostics() const {
  if (!project_.is_loaded) return {};
  std::vector<Diagnostic> all = project_.files.Problems();
  for (Diagnostic& warning : WarnOfIdleRules(project_)) all.push_back(std::move(warning));
  std::vector<VirtualPath> with_diagnostics;
  ProjectLock lock(project_.mutex);
  // Another tool may have left thousands of files, and gets one note, which names the first of them.
  std::map<std::string, Diagnostic> tool_notes;
  const auto note_once = [&](const Diagnostic& note) {
    Diagnostic& kept = tool_notes.try_emplace(note.message, note).first->second;
    kept.path = std::min(kept.path, note.path);
  };
  std::size_t sources = 0;
  project_.registry.ForEach([&](SourceEntry& entry) {
    sources += entry.importer != nullptr ? 1 : 0;
    if (entry.importer != nullptr && entry.other_tool != OtherTool::kNone) {
      const Include note = NoteOnFilesOf(entry.other_tool);
      note_once({Severity::kNote, SidecarPath(*entry.path).Text(), 0, note.note, note.help});
    }
    if (entry.importer != nullptr && entry.has_diagnostics) with_diagnostics.push_back(*entry.path);
  });
  const std::string on_unitys_files = NoteOnFilesOf(OtherTool::kUnity).note;
  for (const auto& [path, note] : project_.working_files) {
    if (note) note->message == on_unitys_files ? note_once(*note) : all.push_back(*note);
  }
  if (project_.files.FileCount() > sources) {
    project_.files.ForEach([&](const VirtualPath& path, const FileFacts& facts) {
      const std::optional<Include> advice = AdviseConverter(path);
      if (advice && HasNoUse(project_, path, facts))
        note_once({Severity::kNote, path.Text(), 0, advice->note, advice->help});
    });
  }
  lock.unlock();

  for (const VirtualPath& path : with_diagnostics) {
    ProjectLock for_one(project_.mutex);
    const SourceEntry* entry = project_.registry.FindSource(path);
    if (entry == nullptr) continue;
    for (Diagnostic& each : project_.UnlockAndReadRecord(*entry, for_one).diagnostics)
      all.push_back(std::move(each));
  }
  for (const auto& [message, note] : tool_notes) all.push_back(note);
  std::stable_sort(all.begin(), all.end(),
                   [](const Diagnostic& a, const Diagnostic& b) { return a.path < b.path; });
  return all;
}

ProjectCounts RegistryView::Counts() const {
  if (!project_.is_loaded) return {};
  ProjectCounts counts;
  const std::lock_guard lock(project_.mutex);
  project_.registry.ForEach([&](const SourceEntry& entry) {
    counts.sources += entry.importer != nullptr ? 1 : 0;
    counts.failed += entry.importer != nullptr && entry.failed ? 1 : 0;
  });
  // In many projects every file is a source, and then there is no need to go through them.
  if (project_.files.FileCount() == counts.sources) return counts;
  project_.files.ForEach([&](const VirtualPath& path, const FileFacts& facts) {
    if (HasNoUse(project_, path, facts)) ++counts.skipped[path.Extension()];
  });
  return counts;
}

}  // namespace galley
