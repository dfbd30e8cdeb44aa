#include "cli/cook_report.h"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "base/project_names.h"
#include "cli/output.h"
#include "cli/team_report.h"
#include "codecs/simd.h"
#include "platform/system.h"

namespace galley::cli {
namespace {

std::string CountList(const std::map<std::string, std::size_t>& counts, std::string_view prefix) {
  std::vector<std::string> parts;
  parts.reserve(counts.size());
  for (const auto& [name, count] : counts)
    parts.push_back(name.empty() ? fmt::format("{} other", count)
                                 : fmt::format("{} {}{}", count, prefix, name));
  return fmt::format("{}", fmt::join(parts, ", "));
}

std::size_t Total(const std::map<std::string, std::size_t>& counts) {
  std::size_t total = 0;
  for (const auto& [name, count] : counts) total += count;
  return total;
}

std::vector<Diagnostic> OnlyNotes(std::vector<Diagnostic> diagnostics) {
  std::erase_if(diagnostics, [](const Diagnostic& each) { return each.severity != Severity::kNote; });
  return diagnostics;
}

}  // namespace

struct CookReport::Totals {
  ProjectCounts project;
  std::size_t cooked = 0;
  std::size_t from_cache = 0;
  std::size_t unchanged = 0;
  std::size_t removed = 0;
};

CookReport::CookReport(ImportCoordinator& coordinator, Warnings warnings, const remote::Team* team)
    : coordinator_(coordinator), warnings_(warnings), team_(team) {
  coordinator_.SetObserver(this);
}

CookReport::~CookReport() {
  coordinator_.SetObserver(nullptr);
}

void CookReport::Pump() {
  cli::Pump(coordinator_, progress_);
}

bool CookReport::RunUntilIdle(BatchId batch) {
  while (!coordinator_.GetBatch(batch).finished || !coordinator_.GetProgress().IsIdle()) {
    if (WasInterrupted()) return false;
    Pump();
  }
  coordinator_.Tick(0);
  return true;
}

void CookReport::OnFinished(const ImportEvent& event) {
  for (const Diagnostic& diagnostic : event.diagnostics) Print(Judged(diagnostic));
  if (finished_) return;
  for (const Kind& kind : event.cook_jobs) ++jobs_[kind.Name()];
  // A source can come round twice, when a later import asks something new of it. The greater effort counts.
  const auto [known, is_new] = outcomes_.emplace(event.path, event.outcome);
  const bool did_work = event.outcome <= ImportOutcome::kFromCache;
  if (did_work && (is_new || known->second > ImportOutcome::kFromCache)) {
    bytes_in_ += event.source_size;
    bytes_out_ += event.cooked_size;
  }
  known->second =
      event.outcome <= ImportOutcome::kUnchanged ? std::min(known->second, event.outcome) : event.outcome;
}

void CookReport::OnProblem(const Diagnostic& problem) {
  if (problem.severity == Severity::kNote) {
    progress_.Clear();
    PrintDiagnostic(problem);
    if (!finished_) announcements_.push_back(problem);
  }
  Print(Judged(problem));
  if (team_ != nullptr && problem.path.empty() && problem.severity == Severity::kWarning)
    team_problems_.push_back(problem);
}

void CookReport::OnLog(std::string_view path, std::string_view line) {
  // A job's own lines are for an editor.
  if (!path.empty()) return;
  progress_.Clear();
  PrintErrorLine(line);
}

bool CookReport::HasFailed(const ImportEvent& event) const {
  return std::ranges::any_of(
      event.diagnostics, [&](const Diagnostic& each) { return Judged(each).severity == Severity::kError; });
}

Diagnostic CookReport::Judged(Diagnostic diagnostic) const {
  // A warning that names no file is of a cache or the like, and says nothing of the output.
  if (warnings_ == Warnings::kAreErrors && diagnostic.severity == Severity::kWarning &&
      !diagnostic.path.empty())
    diagnostic.severity = Severity::kError;
  return diagnostic;
}

void CookReport::Print(const Diagnostic& diagnostic) {
  if (diagnostic.severity == Severity::kNote) return;
  if (!finished_ && !printed_.emplace(diagnostic.path, diagnostic.message).second) return;
  progress_.Clear();
  PrintDiagnostic(diagnostic);
}

CookReport::Totals CookReport::Sum(const std::vector<Diagnostic>& diagnostics) const {
  Totals totals{coordinator_.GetRegistry().Counts()};
  std::set<std::string> failed_for_warnings;
  for (const Diagnostic& diagnostic : diagnostics) {
    if (warnings_ == Warnings::kAllowed || diagnostic.severity != Severity::kError) continue;
    const std::optional<SourceInfo> source = coordinator_.GetRegistry().Find(diagnostic.path);
    if (source && source->state == AssetState::kLoaded) failed_for_warnings.insert(diagnostic.path);
  }
  totals.project.failed += failed_for_warnings.size();
  for (const auto& [path, outcome] : outcomes_) {
    if (failed_for_warnings.contains(path)) continue;
    totals.cooked += outcome == ImportOutcome::kCooked ? 1 : 0;
    totals.from_cache += outcome == ImportOutcome::kFromCache ? 1 : 0;
    totals.removed += outcome == ImportOutcome::kRemoved ? 1 : 0;
  }
  totals.unchanged =
      totals.project.sources -
      std::min(totals.project.sources, totals.cooked + totals.from_cache + totals.project.failed);
  return totals;
}

ExitCode CookReport::Finish(Summary summary, const Status& closed) {
  progress_.Clear();
  std::vector<Diagnostic> diagnostics = coordinator_.GetRegistry().Diagnostics();
  if (!closed)
    diagnostics.push_back({Severity::kError, "", 0, closed.GetError().message, closed.GetError().help});
  bool has_error = false;
  for (Diagnostic& diagnostic : diagnostics) {
    diagnostic = Judged(diagnostic);
    has_error |= diagnostic.severity == Severity::kError;
    // A warning about galley.toml belongs to no source, so no job has printed it.
    if (diagnostic.severity == Severity::kError || diagnostic.path == kConfigFile) Print(diagnostic);
  }
  finished_ = true;
  const Totals totals = Sum(diagnostics);
  if (summary == Summary::kText) PrintSummary(totals, diagnostics);
  if (summary == Summary::kJson) {
    diagnostics.insert(diagnostics.end(), team_problems_.begin(), team_problems_.end());
    diagnostics.insert(diagnostics.end(), announcements_.begin(), announcements_.end());
    Json json = {
        {"sources", totals.project.sources},
        {"cooked", totals.cooked},
        {"from_cache", totals.from_cache},
        {"unchanged", totals.unchanged},
        {"failed", totals.project.failed},
        {"removed", totals.removed},
        {"skipped", Total(totals.project.skipped)},
        {"jobs", jobs_},
        {"bytes_in", bytes_in_.bytes},
        {"bytes_out", bytes_out_.bytes},
        {"seconds", std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count()},
        {"simd", ActiveSimdName()},
        {"diagnostics", ToJson(WithoutNotes(diagnostics))},
        {"notes", ToJson(OnlyNotes(diagnostics))}};
    if (team_ != nullptr) AddTeamKeys(team_->Counts(), json);
    PrintJson(json);
  }
  return has_error ? ExitCode::kFailed : ExitCode::kDone;
}

ExitCode CookReport::Interrupted(const CommonOptions& common) {
  progress_.Clear();
  return Fail(
      common, "",
      {ErrorCode::kCancelled, "interrupted", "what was finished is kept, and the next cook does the rest"});
}

void CookReport::PrintSummary(const Totals& totals, const std::vector<Diagnostic>& diagnostics) const {
  std::string counts = fmt::format("{} cooked", totals.cooked);
  for (const auto& [count, label] : {std::pair(totals.from_cache, "from the store"),
                                     {totals.unchanged, "unchanged"},
                                     {totals.project.failed, "failed"},
                                     {totals.removed, "removed"}}) {
    if (count > 0) counts += fmt::format(", {} {}", count, label);
  }
  PrintLine(fmt::format("{} in {}: {}", Counted(totals.project.sources, "source"),
                        TimeText(std::chrono::steady_clock::now() - start_), counts));
  if (!jobs_.empty()) PrintLine(fmt::format("  jobs: {} (SIMD: {})", CountList(jobs_, ""), ActiveSimdName()));
  if (totals.cooked + totals.from_cache > 0)
    PrintLine(fmt::format("  size: {} in, {} out", SizeText(bytes_in_), SizeText(bytes_out_)));
  if (team_ != nullptr) PrintTeamSummary(team_->Counts());
  if (const std::size_t skipped = Total(totals.project.skipped)) {
    PrintLine(fmt::format("  skipped: {} with no importer ({})", Counted(skipped, "file"),
                          CountList(totals.project.skipped, ".")));
  }
  std::map<std::pair<std::string, std::string>, std::vector<std::string_view>> notes;
  std::size_t warnings = 0;
  for (const Diagnostic& diagnostic : diagnostics) {
    if (diagnostic.severity == Severity::kNote)
      notes[{diagnostic.message, diagnostic.help}].push_back(diagnostic.path);
    if (diagnostic.severity == Severity::kWarning) ++warnings;
  }
  if (warnings > 0) PrintLine(fmt::format("  warnings: {} (`galley status` lists them)", warnings));
  for (const auto& [note, paths] : notes) {
    PrintLine(fmt::format("  note, for {}{}: {}", paths.front(),
                          paths.size() > 1 ? fmt::format(" and {} more", paths.size() - 1) : "", note.first));
    if (!note.second.empty()) PrintLine("    help: " + note.second);
  }
}

}  // namespace galley::cli
