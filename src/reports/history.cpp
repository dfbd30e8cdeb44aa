#include "reports/history.h"

#include <fmt/chrono.h>

#include <nlohmann/json.hpp>

#include "pipeline/files/path_resolver.h"
#include "pipeline/registry_view.h"

namespace galley::reports {
namespace {

Names InputsOf(const Project& project, const VirtualPath& source, const SourceRecord& record) {
  Names inputs;
  for (const RecordedRead& read : record.reads) {
    if (const auto file = ResolvePath(project.files, source, read.path, read.search))
      inputs.insert(file->path.Text());
  }
  return inputs;
}

}  // namespace

std::string_view ToString(AssetState state) {
  constexpr std::array<std::string_view, 4> kStates = {"stale", "importing", "loaded", "failed"};
  return kStates[static_cast<std::size_t>(state)];
}

std::optional<SourceSnapshot> ReadSource(Project& project, const VirtualPath& path) {
  const std::lock_guard lock(project.mutex);
  SourceEntry* entry = project.registry.FindSource(path);
  if (entry == nullptr) return std::nullopt;
  SourceRecord record = project.registry.GetRecord(*entry);
  return SourceSnapshot{entry->id, StateOf(*entry), entry->failed, std::move(record)};
}

Json DescribeHistory(const Project& project, const VirtualPath& source, const SourceRecord& record) {
  const CookHistory& history = record.history;
  Json described = {{"reasons", history.reasons}};
  if (!history.reasons.empty()) {
    described["cooked_at"] =
        fmt::format("{:%FT%TZ}", fmt::gmtime(std::chrono::system_clock::to_time_t(history.when)));
    described["seconds"] = std::chrono::duration<double>(history.job_time).count();
    described["from_cache"] = history.from_cache;
  }
  described["inputs"] = InputsOf(project, source, record);
  return described;
}

Names ReadersOf(Project& project, const VirtualPath& file) {
  Names readers;
  const std::lock_guard lock(project.mutex);
  for (const VirtualPath& path : project.graph.Followers(InputTopic(file.Text())))
    readers.insert(path.Text());
  return readers;
}

}  // namespace galley::reports
