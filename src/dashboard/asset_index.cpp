#include "dashboard/asset_index.h"

#include <algorithm>

#include "pipeline/files/spelling.h"
#include "pipeline/registry/naming.h"
#include "reports/history.h"

namespace galley::dashboard {
namespace {

std::string SearchTextOf(const std::string& name, const std::string& path) {
  return Folded(name.starts_with(path) ? name : name + '\n' + path);
}

IndexedAsset Indexed(const ProjectView& project, const std::string& path, const LiveVersion& live,
                     const AssetRecord& asset) {
  const std::string name = FullName(live.name.empty() ? path : live.name, asset);
  const Registered<Cooker>* cooker = project.Steps().CookerFor(asset.kind);
  const std::optional<std::string> usage = asset.SettledSettings().Get<std::string>("usage");
  return {.id = asset.id,
          .name = name,
          .search_text = SearchTextOf(name, path),
          .kind = asset.kind,
          .output = asset.cooked.output,
          .size = asset.cooked.size,
          .has_preview = cooker != nullptr && cooker->step->HasPreviews(),
          .is_colour = usage == "color" || usage == "ui",
          .dependencies = asset.dependencies};
}

}  // namespace

void AssetIndex::Update(std::set<std::string> touched, std::chrono::milliseconds time) {
  const auto deadline = std::chrono::steady_clock::now() + time;
  if (revision_ == 0) {
    ListSources();
  } else {
    touched_.merge(touched);
    DoubtFailures();
  }
  while (Backlog() > 0 && std::chrono::steady_clock::now() < deadline) {
    if (touched_.empty()) {
      if (!sources_.contains(unread_.back())) Read(unread_.back());
      unread_.pop_back();
    } else {
      Read(touched_.extract(touched_.begin()).value());
    }
  }
  if (unread_.empty()) unread_.shrink_to_fit();
}

const IndexedAsset* AssetIndex::Find(AssetId id) const {
  const auto found = by_id_.find(id);
  return found == by_id_.end() ? nullptr : found->second;
}

void AssetIndex::ListSources() {
  ++revision_;
  for (SourceStatus& source : project_.Sources()) {
    // Those in trouble are read first.
    std::string path = std::move(source.path).TakeText();
    source.has_failed ? (void)touched_.insert(std::move(path)) : unread_.push_back(std::move(path));
  }
  std::reverse(unread_.begin(), unread_.end());
}

/// A source that failed for want of an id of its own goes without an event.
void AssetIndex::DoubtFailures() {
  for (const std::string_view path : failed_) {
    if (!sources_.find(path)->second.assets.front().id.IsNil()) continue;
    if (!project_.FindSource(VirtualPath::Trusted(std::string(path)))) touched_.emplace(path);
  }
}

void AssetIndex::Read(const std::string& path) {
  ++revision_;
  Remove(path);
  std::optional<SourceSnapshot> snapshot = project_.ReadSource(VirtualPath::Trusted(path));
  if (!snapshot) return;
  SourceRecord& record = snapshot->record;
  auto& [key, source] = *sources_.try_emplace(path).first;
  source.path = key;
  source.diagnostics = reports::WithoutNotes(std::move(record.diagnostics));
  source.cooked_at = record.history.when;
  if (!record.history.from_cache) source.job_time = record.history.job_time;
  source.health = snapshot->has_failed          ? Health::kFailed
                  : !source.diagnostics.empty() ? Health::kWarned
                  : record.live.assets.empty()  ? Health::kWaiting
                                                : Health::kFine;
  if (source.health == Health::kFailed) failed_.insert(source.path);
  if (source.health == Health::kWarned) warned_.insert(source.path);

  for (const AssetRecord& asset : record.live.assets)
    source.assets.push_back(Indexed(project_, path, record.live, asset));
  for (IndexedAsset& asset : source.assets) {
    asset.source = &source;
    by_id_[asset.id] = &asset;
    if (output_users_[asset.output]++ == 0) shipped_size_ += asset.size;
  }
  if (source.assets.empty())
    source.assets.push_back(
        {.source = &source, .id = snapshot->id, .name = path, .search_text = Folded(path)});
}

void AssetIndex::Remove(const std::string& path) {
  const auto found = sources_.find(path);
  if (found == sources_.end()) return;
  const IndexedSource& source = found->second;
  for (const IndexedAsset& asset : source.assets) {
    if (!source.HasCooked()) break;
    // After a move, the id may be the new path's already.
    if (Find(asset.id) == &asset) by_id_.erase(asset.id);
    if (--output_users_[asset.output] > 0) continue;
    output_users_.erase(asset.output);
    shipped_size_.bytes -= asset.size.bytes;
  }
  failed_.erase(source.path);
  warned_.erase(source.path);
  sources_.erase(found);
}

}  // namespace galley::dashboard
