#include "reports/history.h"

#include <fmt/chrono.h>

#include <nlohmann/json.hpp>

namespace galley::reports {
namespace {

Names InputsOf(const ProjectView& project, const VirtualPath& source, const SourceRecord& record) {
  Names inputs;
  for (const RecordedRead& read : record.reads) {
    if (const auto file = project.Resolve(source, read)) inputs.insert(file->Text());
  }
  return inputs;
}

}  // namespace

std::string_view ToString(AssetState state) {
  constexpr std::array<std::string_view, 4> kStates = {"stale", "importing", "loaded", "failed"};
  return kStates[static_cast<std::size_t>(state)];
}

Json DescribeHistory(const ProjectView& project, const VirtualPath& source, const SourceRecord& record) {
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

}  // namespace galley::reports
