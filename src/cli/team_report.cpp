#include "cli/team_report.h"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

namespace galley::cli {

void PrintTeamSummary(const remote::TeamCounts& counts) {
  if (counts.jobs.found + counts.jobs.shared > 0) {
    PrintLine(fmt::format("  shared cache: {} taken ({}), {} given ({})",
                          Counted(counts.jobs.found, "result"), SizeText(counts.downloaded),
                          counts.jobs.shared, SizeText(counts.uploaded)));
  }
  if (counts.deferred > 0)
    PrintLine(
        fmt::format("  shared cache: {} left for a later cook to send", Counted(counts.deferred, "result")));
  if (!counts.farm || counts.farm->waves == 0) return;
  std::string workers;
  for (const auto& [name, jobs] : counts.farm->by_worker) workers += fmt::format("{} on {}, ", jobs, name);
  PrintLine(fmt::format("  farm: jobs in {}: {}{} here", Counted(counts.farm->waves, "wave"), workers,
                        counts.farm->given_back));
}

void AddTeamKeys(const remote::TeamCounts& counts, Json& summary) {
  summary["cache"] = {{"taken", counts.jobs.found},
                      {"given", counts.jobs.shared},
                      {"deferred", counts.deferred},
                      {"bytes_down", counts.downloaded.bytes},
                      {"bytes_up", counts.uploaded.bytes}};
  if (!counts.farm) return;
  summary["farm"] = {{"waves", counts.farm->waves},
                     {"batches", counts.farm->batches},
                     {"workers", counts.farm->by_worker},
                     {"given_back", counts.farm->given_back}};
}

}  // namespace galley::cli
