#include "pipeline/query/project_view.h"

#include <algorithm>

#include "base/try.h"
#include "pipeline/files/path_resolver.h"
#include "pipeline/graph/freshness.h"
#include "pipeline/new_source.h"
#include "pipeline/previewer.h"
#include "pipeline/query/idle_rules.h"
#include "pipeline/query/registry_view.h"
#include "pipeline/store/store.h"
#include "pipeline/survey.h"

namespace galley {
namespace {

SourceStatus StatusOf(const Project& project, const SourceEntry& entry) {
  return {*entry.path, entry.id, StateOf(project, entry), entry.stale, entry.failed, entry.live_count > 0};
}

}  // namespace

const DiskPath& ProjectView::Root() const {
  return project_->root;
}

const PlatformName& ProjectView::GetPlatform() const {
  return project_->platform;
}

Quality ProjectView::GetQuality() const {
  return project_->quality;
}

const StepTable& ProjectView::Steps() const {
  return project_->steps;
}

std::shared_ptr<const ProjectConfig> ProjectView::Config() const {
  const std::lock_guard lock(project_->mutex);
  return project_->config;
}

Status ProjectView::CheckConfigFile() const {
  GALLEY_TRY(LoadConfig(*project_));
  return {};
}

std::vector<Diagnostic> ProjectView::Diagnostics() const {
  return RegistryView(*project_).Diagnostics();
}

std::vector<SourceStatus> ProjectView::Sources() const {
  std::vector<SourceStatus> sources;
  {
    const std::lock_guard lock(project_->mutex);
    project_->registry.ForEach([&](const SourceEntry& entry) {
      if (entry.importer != nullptr) sources.push_back(StatusOf(*project_, entry));
    });
  }
  std::sort(sources.begin(), sources.end(), [](const auto& a, const auto& b) { return a.path < b.path; });
  return sources;
}

std::optional<SourceStatus> ProjectView::FindSource(const VirtualPath& path) const {
  const std::lock_guard lock(project_->mutex);
  const SourceEntry* entry = project_->registry.FindSource(path);
  return entry != nullptr ? std::optional(StatusOf(*project_, *entry)) : std::nullopt;
}

std::optional<SourceStatus> ProjectView::FindSource(AssetId id) const {
  const std::lock_guard lock(project_->mutex);
  const SourceEntry* entry = project_->registry.Find(id);
  return entry != nullptr ? std::optional(StatusOf(*project_, *entry)) : std::nullopt;
}

std::optional<SourceSnapshot> ProjectView::ReadSource(const VirtualPath& path) const {
  ProjectLock lock(project_->mutex);
  const SourceEntry* entry = project_->registry.FindSource(path);
  if (entry == nullptr) return std::nullopt;
  SourceSnapshot snapshot{StatusOf(*project_, *entry)};
  snapshot.record = project_->UnlockAndReadRecord(*entry, lock);
  return snapshot;
}

SourceRecord ProjectView::RecordOf(const VirtualPath& path) const {
  std::optional<SourceSnapshot> source = ReadSource(path);
  return source ? std::move(source->record) : SourceRecord();
}

std::string ProjectView::WhyStale(const VirtualPath& path) const {
  const std::lock_guard lock(project_->mutex);
  SourceEntry* entry = project_->registry.FindSource(path);
  if (entry == nullptr || !entry->stale) return {};
  return galley::WhyStale(*project_, *entry).value_or("its record is damaged");
}

std::vector<VirtualPath> ProjectView::TargetsOf(const VirtualPath& source) const {
  const std::lock_guard lock(project_->mutex);
  return project_->graph.Targets(source);
}

std::optional<VirtualPath> ProjectView::Resolve(const VirtualPath& source, const RecordedRead& read) const {
  Result<ResolvedPath> file = ResolvePath(project_->files, source, read.path, read.search);
  return file ? std::optional(std::move(file->path)) : std::nullopt;
}

std::optional<ByteSize> ProjectView::SizeOfFile(const VirtualPath& path) const {
  const FileFacts facts = project_->files.Facts(path);
  return facts.exists ? std::optional(facts.size) : std::nullopt;
}

bool ProjectView::HasSidecarFile(const VirtualPath& path) const {
  return project_->files.Facts(path).sidecar != Stamp::kNone;
}

VirtualPath ProjectView::OnDisk(const VirtualPath& path) const {
  return project_->files.OnDisk(path);
}

std::optional<VirtualPath> ProjectView::TargetOfLink(const VirtualPath& path) const {
  return project_->files.TargetOfLink(path);
}

bool ProjectView::IsLinkToFolder(const VirtualPath& path) const {
  const VirtualPath inside = path.Child("x");
  return project_->files.ThroughLinks(inside) != inside;
}

std::set<std::string> ProjectView::ReadersOf(const VirtualPath& file) const {
  std::set<std::string> readers;
  const std::lock_guard lock(project_->mutex);
  for (const VirtualPath& path : project_->graph.Followers(InputTopic(file.Text())))
    readers.insert(path.Text());
  return readers;
}

bool ProjectView::HasReaders(const VirtualPath& file) const {
  const std::lock_guard lock(project_->mutex);
  return project_->graph.HasFollowers(InputTopic(file.Text()));
}

std::optional<PassedOverFile> ProjectView::FindPassedOver(const VirtualPath& path) const {
  const std::lock_guard lock(project_->mutex);
  const auto found = project_->working_files.find(path);
  if (found == project_->working_files.end()) return std::nullopt;
  return PassedOverFile{found->second};
}

Status ProjectView::CheckCanBeSource(const VirtualPath& path) const {
  return galley::CheckCanBeSource(project_->steps, *Config(), path);
}

std::vector<Diagnostic> ProjectView::RuleWarnings() const {
  return WarnOfIdleRules(*project_);
}

std::vector<Diagnostic> ProjectView::FileProblems() const {
  return project_->files.Problems();
}

const Mount& ProjectView::SourceFolder() const {
  return *project_->sources;
}

const Mount& ProjectView::GameData() const {
  return *project_->game_data;
}

Result<Bytes> ProjectView::ReadCooked(const Hash& output) const {
  return galley::ReadCooked(*project_, output);
}

std::optional<Bytes> ProjectView::ReadProduct(const VirtualPath& source, const Hash& product) const {
  if (std::optional<Bytes> stored = store_ != nullptr ? store_->GetBlob(product) : std::nullopt)
    return stored;
  Result<FileContent> file = project_->sources->Read(OnDisk(source));
  if (file && Hash::Of(file->bytes) == product) return std::move(file->bytes);
  return std::nullopt;
}

std::string ProjectView::PreviewPath(const Hash& output) const {
  return FindPreview(*project_, output);
}

std::optional<Bytes> ProjectView::ReadPreview(const Hash& output) const {
  return galley::ReadPreview(*project_, output);
}

Result<Bytes> ProjectView::MakePreview(const Cooker& cooker, const Hash& output) const {
  return galley::MakePreview(*project_, cooker, output);
}

}  // namespace galley
