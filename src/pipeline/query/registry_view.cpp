#include "pipeline/query/registry_view.h"

#include <algorithm>

#include "pipeline/files/spelling.h"
#include "pipeline/previewer.h"
#include "pipeline/registry/naming.h"

namespace galley {

AssetState StateOf(const SourceEntry& entry) {
  if (entry.in_progress || entry.unpublished > 0) return AssetState::kImporting;
  if (entry.stale) return AssetState::kStale;
  return entry.failed ? AssetState::kFailed : AssetState::kLoaded;
}

std::optional<SourceInfo> RegistryView::Find(std::string_view path) const {
  const std::optional<VirtualPath> parsed = VirtualPath::Parse(Composed(path));
  const std::lock_guard lock(project_.mutex);
  return InfoOf(parsed ? project_.registry.FindSource(*parsed) : nullptr);
}

std::optional<SourceInfo> RegistryView::Find(AssetId id) const {
  const std::lock_guard lock(project_.mutex);
  return InfoOf(project_.registry.Find(id));
}

std::optional<SourceInfo> RegistryView::InfoOf(SourceEntry* entry) const {
  if (entry == nullptr) return std::nullopt;
  SourceRecord record = project_.registry.GetRecord(*entry);
  SourceInfo info{entry->path->Text(), entry->id, StateOf(*entry), {}, std::move(record.diagnostics)};
  for (const AssetRecord& asset : record.live.assets) {
    info.assets.push_back({asset.id, FullName(record.live.name.empty() ? info.path : record.live.name, asset),
                           asset.kind, asset.dependencies, FindPreview(project_, asset.cooked.output)});
  }
  return info;
}

std::vector<std::string> RegistryView::Sources() const {
  std::vector<std::string> paths;
  const std::lock_guard lock(project_.mutex);
  project_.registry.ForEach([&](const SourceEntry& entry) {
    if (entry.importer != nullptr) paths.push_back(entry.path->Text());
  });
  std::sort(paths.begin(), paths.end());
  return paths;
}

std::vector<Diagnostic> RegistryView::Diagnostics() const {
  std::vector<Diagnostic> all = project_.files.Problems();
  const std::lock_guard lock(project_.mutex);
  // Another tool may have left thousands of files, and gets one note, which names the first of them.
  std::map<std::string, Diagnostic> tool_notes;
  const auto note_once = [&](const Diagnostic& note) {
    Diagnostic& kept = tool_notes.try_emplace(note.message, note).first->second;
    kept.path = std::min(kept.path, note.path);
  };
  project_.registry.ForEach([&](SourceEntry& entry) {
    if (entry.importer != nullptr && entry.other_tool != OtherTool::kNone) {
      const Include note = NoteOnFilesOf(entry.other_tool);
      note_once({Severity::kNote, SidecarPath(*entry.path).Text(), 0, note.note, note.help});
    }
    if (entry.importer == nullptr || !entry.has_diagnostics) return;
    for (Diagnostic& diagnostic : project_.registry.GetRecord(entry).diagnostics)
      all.push_back(std::move(diagnostic));
  });
  const std::string on_unitys_files = NoteOnFilesOf(OtherTool::kUnity).note;
  for (const auto& [path, note] : project_.working_files) {
    if (note) note->message == on_unitys_files ? note_once(*note) : all.push_back(*note);
  }
  for (const auto& [message, note] : tool_notes) all.push_back(note);
  std::stable_sort(all.begin(), all.end(),
                   [](const Diagnostic& a, const Diagnostic& b) { return a.path < b.path; });
  return all;
}

ProjectCounts RegistryView::Counts() const {
  ProjectCounts counts;
  const std::lock_guard lock(project_.mutex);
  project_.registry.ForEach([&](const SourceEntry& entry) {
    counts.sources += entry.importer != nullptr ? 1 : 0;
    counts.failed += entry.importer != nullptr && entry.failed ? 1 : 0;
  });
  project_.files.ForEach([&](const VirtualPath& path, const FileFacts& facts) {
    if (!facts.exists || project_.steps.ImporterFor(path, *project_.config) != nullptr) return;
    if (!project_.config->Ignores(path) && !project_.graph.HasFollowers(InputTopic(path.Text())))
      ++counts.skipped[path.Extension()];
  });
  return counts;
}

}  // namespace galley
